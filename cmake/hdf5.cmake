# Makes the target clustcmp_hdf5, which programs and shared modules may both link.
option(CLUSTCMP_STATIC_HDF5 "Link HDF5's static library into programs, where it has one" ON)

set(HDF5_PREFER_PARALLEL ${CLUSTCMP_MPI})
if(MPI_EXECUTABLE_SUFFIX) # Debian has an HDF5 for each MPI, under the same suffix
  find_program(HDF5_C_COMPILER_EXECUTABLE h5pcc${MPI_EXECUTABLE_SUFFIX})
endif()
find_package(HDF5 1.10.5 REQUIRED COMPONENTS C)

add_library(clustcmp_hdf5 INTERFACE)
target_include_directories(clustcmp_hdf5 SYSTEM INTERFACE ${HDF5_INCLUDE_DIRS})
target_compile_definitions(clustcmp_hdf5 INTERFACE H5_USE_110_API)
target_link_options(clustcmp_hdf5 INTERFACE LINKER:--as-needed)

# The shared library loads thirty more for a web driver that we never use, which doubles a small run's time.
# A shared module cannot hold the static one.
string(REGEX REPLACE "\\.so$" ".a" hdf5_archive "${HDF5_C_LIBRARY_hdf5}")
set(hdf5_libraries ${HDF5_C_LIBRARIES})
if(CLUSTCMP_STATIC_HDF5 AND EXISTS "${hdf5_archive}")
  set(is_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
  list(REMOVE_ITEM hdf5_libraries ${HDF5_C_LIBRARY_hdf5})
  list(PREPEND hdf5_libraries $<IF:${is_program},${hdf5_archive},${HDF5_C_LIBRARY_hdf5}>)
endif()
target_link_libraries(clustcmp_hdf5 INTERFACE ${hdf5_libraries})

# HDF5_IS_PARALLEL is wrong for HDF5 2 in older CMakes.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_INCLUDES ${HDF5_INCLUDE_DIRS})
check_symbol_exists(H5_HAVE_PARALLEL H5pubconf.h HDF5_HAS_MPI)
unset(CMAKE_REQUIRED_INCLUDES)
if(HDF5_HAS_MPI)
  find_package(MPI REQUIRED COMPONENTS CXX)
  target_link_libraries(clustcmp_hdf5 INTERFACE MPI::MPI_CXX)
elseif(CLUSTCMP_MPI)
  message(FATAL_ERROR "The HDF5 in ${HDF5_INCLUDE_DIRS} is serial. In a new build folder, name a parallel one "
                      "with -DHDF5_ROOT=PREFIX, or build for one machine with -DCLUSTCMP_MPI=OFF.")
endif()

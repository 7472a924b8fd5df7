# Makes the target clustcmp_hdf5 for the parallel HDF5 that matches the MPI. The Python module alone needs neither.
if(NOT CLUSTCMP_PROGRAM)
  set(CLUSTCMP_HDF5 hdf5-serial CACHE STRING "The pkg-config name of HDF5")
endif()
set(CLUSTCMP_HDF5 hdf5-openmpi CACHE STRING "The pkg-config name of the parallel HDF5 that matches the MPI")
option(CLUSTCMP_STATIC_HDF5 "Link HDF5's static library, where it has one" ON)

pkg_check_modules(HDF5 REQUIRED IMPORTED_TARGET GLOBAL ${CLUSTCMP_HDF5})
find_library(HDF5_ARCHIVE libhdf5.a PATHS ${HDF5_LIBRARY_DIRS} NO_DEFAULT_PATH)
find_file(HDF5_SETTINGS libhdf5.settings PATHS ${HDF5_LIBRARY_DIRS} NO_DEFAULT_PATH)

add_library(clustcmp_hdf5 INTERFACE)
# The shared library loads thirty more for a web driver that we never use, which doubles a small run's time.
if(CLUSTCMP_PROGRAM AND CLUSTCMP_STATIC_HDF5 AND HDF5_ARCHIVE AND HDF5_SETTINGS)
  file(STRINGS ${HDF5_SETTINGS} hdf5_extras REGEX "Extra libraries:")
  string(REGEX MATCHALL "-l[^ ]+" hdf5_extras "${hdf5_extras}")
  target_include_directories(clustcmp_hdf5 SYSTEM INTERFACE ${HDF5_INCLUDE_DIRS})
  # A shared module cannot hold the static one.
  set(is_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
  target_link_libraries(clustcmp_hdf5 INTERFACE $<IF:${is_program},${HDF5_ARCHIVE},PkgConfig::HDF5> ${hdf5_extras} MPI::MPI_CXX)
  target_link_options(clustcmp_hdf5 INTERFACE LINKER:--as-needed)
else()
  target_link_libraries(clustcmp_hdf5 INTERFACE PkgConfig::HDF5)
endif()

# With conda's compiler, CMake would still take the system's headers before the environment's.
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_folder)
if(EXISTS ${compiler_folder}/../conda-meta)
  cmake_path(GET compiler_folder PARENT_PATH conda_prefix)
  list(APPEND CMAKE_PREFIX_PATH ${conda_prefix})
endif()

# The libraries that several folders use. Found here, their targets are seen in every folder.
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
# Used as headers alone, so that the Python module carries all it needs.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

if(CLUSTCMP_PROGRAM OR CLUSTCMP_PYTHON)
  set(MPI_CXX_SKIP_MPICXX ON)
  if(CLUSTCMP_MPI)
    find_package(MPI REQUIRED COMPONENTS CXX)
  endif()
  include(${CMAKE_CURRENT_LIST_DIR}/hdf5.cmake)
  find_package(nlohmann_json REQUIRED)
endif()

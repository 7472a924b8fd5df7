cmake_minimum_required(VERSION 3.25)
project(
  clustcmp
  VERSION 0.1.0
  DESCRIPTION "Compare two clusterings of the same items at any scale"
  LANGUAGES C CXX)

option(CLUSTCMP_PROGRAM "Build the program, which needs MPI and HDF5" ON)
option(CLUSTCMP_TESTS "Build the tests" OFF)
option(CLUSTCMP_PYTHON "Build the Python module" OFF)
option(CLUSTCMP_UNITY "Compile each folder as one unit" ON)

include(cmake/compiler.cmake)
include(cmake/layers.cmake)

add_subdirectory(src/core)
if(CLUSTCMP_PROGRAM OR CLUSTCMP_PYTHON)
  include(cmake/arrow.cmake)
  add_subdirectory(src/columns)
  add_subdirectory(src/formats)
  add_subdirectory(src/plan)
  add_subdirectory(src/engine)
endif()
if(CLUSTCMP_PROGRAM)
  add_subdirectory(src/mpi)
  add_subdirectory(src/report)
  add_subdirectory(src/papers)
  add_subdirectory(jobs)
endif()
if(CLUSTCMP_PYTHON)
  add_subdirectory(python)
endif()
include(cmake/install.cmake)
if(CLUSTCMP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

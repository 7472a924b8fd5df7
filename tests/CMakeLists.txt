find_package(GTest REQUIRED)

# Tests spend their time in the libraries, so they are compiled for a quick build.
add_compile_options(-O0)

# Makes the program <layer>_tests from the sources in that folder. Further arguments: libraries to link.
function(clustcmp_add_tests layer)
  add_executable(${layer}_tests)
  clustcmp_add_sources(${layer}_tests ${layer})
  target_include_directories(${layer}_tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${layer}_tests PRIVATE clustcmp::${layer} ${ARGN})
endfunction()

clustcmp_add_tests(core GTest::gtest_main)
add_test(NAME core COMMAND core_tests)

if(NOT CLUSTCMP_PROGRAM)
  return()
endif()

clustcmp_add_tests(mpi GTest::gtest)
set(mpi_environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1)
foreach(ranks 1 2 3 5)
  add_test(NAME mpi.np${ranks} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:mpi_tests>)
  set_tests_properties(mpi.np${ranks} PROPERTIES TIMEOUT 120 PROCESSORS ${ranks} ENVIRONMENT "${mpi_environment}")
endforeach()

foreach(layer formats plan)
  clustcmp_add_tests(${layer} GTest::gtest_main)
  add_test(NAME ${layer} COMMAND ${layer}_tests)
endforeach()

# Built by tests/fuzz/run, with clang.
add_executable(fuzz_input EXCLUDE_FROM_ALL fuzz/fuzz_input.cpp)
target_link_libraries(fuzz_input PRIVATE clustcmp::engine -fsanitize=fuzzer)
add_executable(fuzz_zarr EXCLUDE_FROM_ALL fuzz/fuzz_zarr.cpp)
target_link_libraries(fuzz_zarr PRIVATE clustcmp::formats -fsanitize=fuzzer)

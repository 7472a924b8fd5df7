find_package(GTest REQUIRED)

# Tests spend their time in the libraries, so they are compiled for a quick build.
add_compile_options(-O0)

add_custom_target(cpp_tests)

# Makes the program <layer>_tests from the sources in that folder. Further arguments: libraries to link.
function(clustcmp_add_tests layer)
  add_executable(${layer}_tests)
  add_dependencies(cpp_tests ${layer}_tests)
  clustcmp_add_sources(${layer}_tests ${layer})
  target_include_directories(${layer}_tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${layer}_tests PRIVATE clustcmp::${layer} ${ARGN})
endfunction()

clustcmp_add_tests(core GTest::gtest_main)
set(core_shards 6)  # so that ctest can run them side by side
foreach(shard RANGE 1 ${core_shards})
  math(EXPR index "${shard} - 1")
  add_test(NAME core.${shard} COMMAND core_tests)
  set_tests_properties(core.${shard} PROPERTIES ENVIRONMENT "GTEST_TOTAL_SHARDS=${core_shards};GTEST_SHARD_INDEX=${index}")
endforeach()

if(NOT CLUSTCMP_PROGRAM)
  return()
endif()

# The C++ tests spend little time in these layers, which are slow to optimise under a sanitizer.
foreach(layer columns formats plan engine)
  target_compile_options(clustcmp_${layer} PRIVATE $<$<CONFIG:CppTests>:-O0>)
endforeach()

if(CLUSTCMP_MPI)
  clustcmp_add_tests(mpi GTest::gtest)
  file(STRINGS support/mpi.env mpi_environment REGEX "^[A-Z]")
  foreach(ranks 1 2 3 5)
    add_test(NAME mpi.np${ranks} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:mpi_tests>)
    set_tests_properties(mpi.np${ranks} PROPERTIES TIMEOUT 120 PROCESSORS ${ranks} ENVIRONMENT "${mpi_environment}")
  endforeach()
endif()

foreach(layer formats plan)
  clustcmp_add_tests(${layer} GTest::gtest_main)
  add_test(NAME ${layer} COMMAND ${layer}_tests)
endforeach()

# Built by tests/fuzz/run, with clang.
add_executable(fuzz_input EXCLUDE_FROM_ALL fuzz/fuzz_input.cpp)
target_link_libraries(fuzz_input PRIVATE clustcmp::engine -fsanitize=fuzzer)
add_executable(fuzz_zarr EXCLUDE_FROM_ALL fuzz/fuzz_zarr.cpp)
target_link_libraries(fuzz_zarr PRIVATE clustcmp::formats -fsanitize=fuzzer)

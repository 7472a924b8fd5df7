# find_package(clustcmp) reads this, and gets the target clustcmp::core.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/clustcmp-targets.cmake)

find_package(Threads REQUIRED GLOBAL)
find_package(fmt REQUIRED GLOBAL)
# Used as headers alone, so that the Python module carries all it needs.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

clustcmp_add_layer(core)
target_include_directories(clustcmp_core SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(clustcmp_core PUBLIC Threads::Threads PRIVATE $<BUILD_INTERFACE:fmt::fmt-header-only>)

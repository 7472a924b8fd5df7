clustcmp_add_layer(core)
target_include_directories(clustcmp_core SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(clustcmp_core PUBLIC Threads::Threads PRIVATE $<BUILD_INTERFACE:fmt::fmt-header-only>)

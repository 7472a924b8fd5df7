find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

clustcmp_add_layer(papers)
target_include_directories(clustcmp_papers SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR} ${RANDOM123_INCLUDE_DIR})
target_link_libraries(clustcmp_papers PUBLIC clustcmp::mpi clustcmp::report
                      PRIVATE nlohmann_json::nlohmann_json fmt::fmt)
target_compile_definitions(clustcmp_papers PRIVATE CLUSTCMP_VERSION="${PROJECT_VERSION}")

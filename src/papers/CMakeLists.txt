clustcmp_add_layer(papers)
target_include_directories(clustcmp_papers SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
target_link_libraries(clustcmp_papers PUBLIC $<TARGET_NAME_IF_EXISTS:clustcmp::mpi> clustcmp::report
                      PRIVATE fmt::fmt)
target_compile_definitions(clustcmp_papers PRIVATE CLUSTCMP_VERSION="${PROJECT_VERSION}")

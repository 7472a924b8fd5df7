clustcmp_add_layer(report)
target_link_libraries(clustcmp_report PUBLIC clustcmp::engine)
target_compile_definitions(clustcmp_report PRIVATE CLUSTCMP_VERSION="${PROJECT_VERSION}")

clustcmp_add_layer(report)
target_link_libraries(clustcmp_report PUBLIC clustcmp::engine PRIVATE nlohmann_json::nlohmann_json fmt::fmt)
target_compile_definitions(clustcmp_report PRIVATE CLUSTCMP_VERSION="${PROJECT_VERSION}")

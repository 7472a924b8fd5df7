clustcmp_add_layer(ranks)
target_link_libraries(clustcmp_ranks PUBLIC clustcmp::core nlohmann_json::nlohmann_json)

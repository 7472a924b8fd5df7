clustcmp_add_layer(commands)
target_link_libraries(clustcmp_commands PUBLIC clustcmp::report)

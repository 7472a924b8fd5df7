clustcmp_add_layer(plan)
target_link_libraries(clustcmp_plan PUBLIC clustcmp::formats)

clustcmp_add_layer(engine)
target_link_libraries(clustcmp_engine PUBLIC clustcmp::plan)

clustcmp_add_layer(columns)
target_link_libraries(clustcmp_columns PUBLIC clustcmp::ranks fmt::fmt-header-only clustcmp_arrow_headers)

add_library(clustcmp_arrow MODULE)
clustcmp_add_sources(clustcmp_arrow .)
target_include_directories(clustcmp_arrow PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(clustcmp_arrow PRIVATE clustcmp_arrow_libraries)
# With two symbols, none of Arrow's inline code can be shared with another Arrow in the process.
target_link_options(clustcmp_arrow PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(clustcmp_arrow PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${module_folder})
set_property(TARGET clustcmp_arrow APPEND PROPERTY INSTALL_RPATH $ORIGIN)

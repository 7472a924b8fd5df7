find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)

add_executable(clustcmp)
clustcmp_add_sources(clustcmp .)
target_link_libraries(clustcmp PRIVATE clustcmp::papers Boost::program_options fmt::fmt)
target_compile_definitions(clustcmp PRIVATE CLUSTCMP_VERSION="${PROJECT_VERSION}")
set_target_properties(clustcmp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

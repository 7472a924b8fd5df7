find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)

add_executable(clustcmp)
clustcmp_add_sources(clustcmp .)
target_link_libraries(clustcmp PRIVATE clustcmp::papers Boost::program_options fmt::fmt)
target_compile_definitions(clustcmp PRIVATE CLUSTCMP_VERSION="${PROJECT_VERSION}")
# It lies as it does once installed, so that one run path serves both.
set_target_properties(clustcmp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
file(CREATE_LINK bin/clustcmp ${PROJECT_BINARY_DIR}/clustcmp SYMBOLIC)

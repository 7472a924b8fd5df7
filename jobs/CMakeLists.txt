# The static library starts sooner, where there is one.
find_library(BOOST_OPTIONS_ARCHIVE libboost_program_options.a HINTS ${Boost_DIR}/../.. NO_DEFAULT_PATH)
if(BOOST_OPTIONS_ARCHIVE AND NOT DEFINED Boost_USE_STATIC_LIBS)
  set(Boost_USE_STATIC_LIBS ON)
endif()
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)

add_executable(clustcmp)
clustcmp_add_sources(clustcmp .)
target_link_libraries(clustcmp PRIVATE clustcmp::papers clustcmp::commands Boost::program_options fmt::fmt)
target_compile_definitions(clustcmp PRIVATE CLUSTCMP_VERSION="${PROJECT_VERSION}")
# It lies as it does once installed, so that one run path serves both.
set_target_properties(clustcmp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
file(CREATE_LINK bin/clustcmp ${PROJECT_BINARY_DIR}/clustcmp SYMBOLIC)

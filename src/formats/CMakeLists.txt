find_package(PkgConfig REQUIRED)
find_package(nlohmann_json REQUIRED GLOBAL)
find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/hdf5.cmake)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET libdeflate liblzf)

clustcmp_add_layer(formats)
target_link_libraries(clustcmp_formats PUBLIC clustcmp::columns clustcmp_hdf5 nlohmann_json::nlohmann_json
                      PRIVATE PkgConfig::CODECS LibArchive::LibArchive ZLIB::ZLIB)

# The part that links Arrow is a module of its own, which is loaded when a file needs it.
add_subdirectory(arrow/module)
get_target_property(sources clustcmp_formats SOURCES)
list(FILTER sources EXCLUDE REGEX arrow/module/)
set_target_properties(clustcmp_formats PROPERTIES SOURCES "${sources}")
target_link_libraries(clustcmp_formats PRIVATE ${CMAKE_DL_LIBS})

find_package(PkgConfig REQUIRED)
find_package(nlohmann_json REQUIRED GLOBAL)
find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF 4.5 REQUIRED) # for its header: the library is loaded when a TIFF file is read
include(${PROJECT_SOURCE_DIR}/cmake/hdf5.cmake)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET libdeflate liblzf libzstd liblz4 blosc)
find_package(Boost REQUIRED)

clustcmp_add_layer(formats)
target_link_libraries(clustcmp_formats PUBLIC clustcmp::columns clustcmp_hdf5 nlohmann_json::nlohmann_json
                      PRIVATE PkgConfig::CODECS Boost::headers LibArchive::LibArchive ZLIB::ZLIB PNG::PNG ${CMAKE_DL_LIBS})
target_include_directories(clustcmp_formats SYSTEM PRIVATE ${TIFF_INCLUDE_DIRS})

# The part that links Arrow is a module of its own, which is loaded when a file needs it.
add_subdirectory(arrow/module)
get_target_property(sources clustcmp_formats SOURCES)
list(FILTER sources EXCLUDE REGEX arrow/module/)
set_target_properties(clustcmp_formats PROPERTIES SOURCES "${sources}")

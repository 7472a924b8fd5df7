find_package(PkgConfig REQUIRED)
find_package(nlohmann_json REQUIRED GLOBAL)
find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/hdf5.cmake)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET libdeflate liblzf libzstd liblz4 blosc)
find_package(Boost REQUIRED)

clustcmp_add_layer(formats)
target_link_libraries(clustcmp_formats PUBLIC clustcmp::columns clustcmp_hdf5 nlohmann_json::nlohmann_json
                      PRIVATE PkgConfig::CODECS Boost::headers LibArchive::LibArchive ZLIB::ZLIB)

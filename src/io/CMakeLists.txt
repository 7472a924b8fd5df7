find_package(PkgConfig REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/hdf5.cmake)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET libdeflate libisal liblzf)

clustcmp_add_layer(io)
target_link_libraries(clustcmp_io PUBLIC clustcmp::engine clustcmp_hdf5 PRIVATE PkgConfig::CODECS fmt::fmt)

find_package(PkgConfig REQUIRED)
find_package(Iconv REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PNG REQUIRED)
find_package(LibArchive REQUIRED)
find_package(TIFF 4.5 REQUIRED)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET libdeflate liblzf libzstd liblz4 blosc)
find_package(Boost 1.74 CONFIG REQUIRED)

clustcmp_add_layer(formats)
target_link_libraries(clustcmp_formats PUBLIC clustcmp::columns clustcmp_hdf5
                      PRIVATE PkgConfig::CODECS Boost::headers ZLIB::ZLIB PNG::PNG Iconv::Iconv ${CMAKE_DL_LIBS})
target_include_directories(clustcmp_formats SYSTEM PRIVATE ${LibArchive_INCLUDE_DIRS} ${TIFF_INCLUDE_DIRS})

clustcmp_add_linking_module(clustcmp_archive LibArchive::LibArchive)
clustcmp_add_linking_module(clustcmp_tiff TIFF::TIFF)

# The part that links Arrow is a module of its own, which is loaded when a file needs it.
add_subdirectory(arrow/module)
get_target_property(sources clustcmp_formats SOURCES)
list(FILTER sources EXCLUDE REGEX arrow/module/)
set_target_properties(clustcmp_formats PROPERTIES SOURCES "${sources}")

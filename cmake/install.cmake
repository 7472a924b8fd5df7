# What `cmake --install` copies and CPack packs: the program, and the core library as a CMake package.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

if(TARGET clustcmp)
  install(TARGETS clustcmp)
  clustcmp_carry_modules(clustcmp ${CMAKE_INSTALL_BINDIR} lib/clustcmp)
endif()
install(TARGETS clustcmp_core EXPORT clustcmp-targets)
install(DIRECTORY include/clustcmp/core DESTINATION include/clustcmp)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY slurm DESTINATION ${CMAKE_INSTALL_DATADIR}/clustcmp USE_SOURCE_PERMISSIONS)
install(FILES README.md CHANGELOG.md CITATION.cff TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/clustcmp)
write_basic_package_version_file(clustcmp-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT clustcmp-targets NAMESPACE clustcmp:: DESTINATION ${package_folder})
install(FILES cmake/clustcmp-config.cmake ${PROJECT_BINARY_DIR}/clustcmp-config-version.cmake
        DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The clustcmp authors")
set(CPACK_PACKAGE_DESCRIPTION
    "Pairs the clusters of two clusterings and computes external validity indices,
alone or over MPI. The package holds the program and the C++ core library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS openmpi-bin)
include(CPack)

set(CLUSTCMP_HDF5 hdf5-openmpi CACHE STRING "The pkg-config name of the parallel HDF5 that matches the MPI")
find_package(PkgConfig REQUIRED)
pkg_check_modules(HDF5 REQUIRED IMPORTED_TARGET GLOBAL ${CLUSTCMP_HDF5})
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET libdeflate libisal liblzf)

clustcmp_add_layer(io)
target_link_libraries(clustcmp_io PUBLIC clustcmp::mpi PRIVATE PkgConfig::HDF5 PkgConfig::CODECS MPI::MPI_CXX
                                                               fmt::fmt)

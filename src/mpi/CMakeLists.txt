set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX GLOBAL)

clustcmp_add_layer(mpi)
target_link_libraries(clustcmp_mpi PUBLIC clustcmp::engine MPI::MPI_CXX)

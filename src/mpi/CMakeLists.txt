clustcmp_add_layer(mpi)
target_link_libraries(clustcmp_mpi PUBLIC clustcmp::engine MPI::MPI_CXX)
target_compile_definitions(clustcmp_mpi INTERFACE CLUSTCMP_MPI=1)

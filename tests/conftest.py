import os

# Tests may run as root and with more ranks than cores, and a failing mpirun should end at once.
os.environ.update(
    OMPI_ALLOW_RUN_AS_ROOT="1",
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
    OMPI_MCA_rmaps_base_oversubscribe="1",
    OMPI_MCA_orte_execute_quiet="1",
    OMPI_MCA_odls_base_sigkill_timeout="0",
    EVENT_NOEPOLL="1",  # with epoll, mpirun sometimes adds a warning when a rank has exited
)

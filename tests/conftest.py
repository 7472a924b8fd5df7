import os
from pathlib import Path

settings = (Path(__file__).parent / "support/mpi.env").read_text().splitlines()
os.environ.update(line.split("=", 1) for line in settings if not line.startswith("#"))
# A failing mpirun should end at once, and add nothing.
os.environ.update(
    OMPI_MCA_orte_execute_quiet="1",
    OMPI_MCA_odls_base_sigkill_timeout="0",
    PRTE_MCA_odls_base_sigkill_timeout="0",
    EVENT_NOEPOLL="1",  # with epoll, mpirun sometimes adds a warning when a rank has exited
    OMPI_MCA_opal_event_include="poll",
)

import numpy as np
import pytest
from program import write_hdf5


@pytest.fixture(scope="session")
def endless_input(tmp_path_factory):
    """Links to one file, which take far longer to count than any test waits."""
    folder = tmp_path_factory.mktemp("endless")
    labels = np.random.default_rng(1).integers(100, size=(2, 20_000_000), dtype=np.int8)
    shard = write_hdf5(folder / "part-0.h5", reference=labels[0], candidate=labels[1])
    for link in range(1, 1000):
        (folder / f"part-{link}.h5").symlink_to(shard)
    return folder

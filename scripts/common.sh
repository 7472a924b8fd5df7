# shellcheck shell=bash disable=SC2034
# What the scripts share. They source it from the root of the checkout.

build=${CLUSTCMP_BUILD:-build}

# Whoever has an MPI on the PATH that is not the system's, from conda, a module or Spack, brings all libraries.
own_mpi=$(command -v mpicc || true)
[[ $own_mpi != /usr/bin/* && $own_mpi != /bin/* ]] || own_mpi=""

# Where the Python packages of the tests and benchmarks go.
venv=$PWD/.venv
[[ -z ${CONDA_PREFIX:-} || $own_mpi != "$CONDA_PREFIX"/* ]] || venv=$CONDA_PREFIX

# What tests/python and tests/install/every_format.py import, for the checks of an installed package.
test_packages=(dask h5py mpmath pandas pillow polars pyarrow pytest scikit-learn tifffile zarr)

fail_with_advice() {
  cat >&2 <<TEXT
$1
conda-forge has all that clustcmp needs, without sudo:
  conda env create -f environment.yml && conda activate clustcmp
mamba and micromamba work too. For modules and Spack, docs/install.md lists the libraries.
TEXT
  exit 1
}

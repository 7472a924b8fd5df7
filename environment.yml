# All that clustcmp needs, without sudo: conda env create -f environment.yml && conda activate clustcmp
name: clustcmp
channels: [conda-forge, nodefaults]
dependencies:
  - binutils
  - c-compiler
  - cxx-compiler
  - cmake >=3.22
  - make
  - pkg-config
  - openmpi >=5
  - hdf5 >=2 mpi_openmpi_*
  - blosc
  - fmt
  - libarchive
  - libboost-devel
  - libdeflate
  - libhwy
  - libiconv
  - liblzf
  - libparquet >=24
  - libpng
  - libtiff >=4.5
  - lz4-c
  - nlohmann_json
  - xxhash
  - zlib
  - zstd
  # For the tests and the Python package
  - gtest
  - pip
  - python >=3.11

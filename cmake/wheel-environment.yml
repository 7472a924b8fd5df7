# What scripts/build-wheel compiles with. No library here may need a newer libstdc++ than manylinux_2_28 has.
channels: [conda-forge, nodefaults]
dependencies:
  - c-compiler
  - cxx-compiler
  - sysroot_linux-64 2.28
  - cmake
  - ninja
  - patchelf
  - pip
  - pkg-config
  - hdf5 >=2 nompi*
  - blosc
  - fmt
  - lerc 4.0.0 h27087fc_0 # for libtiff; later builds need a newer libstdc++
  - libarchive * lgpl*
  - libdeflate
  - libhwy
  - libiconv
  - liblzf
  - libpng
  - libtiff >=4.5
  - lz4-c
  - nlohmann_json
  - xxhash
  - zlib
  - zstd

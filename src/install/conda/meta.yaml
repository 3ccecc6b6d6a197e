# conda build --override-channels --channel conda-forge src/install/conda
package:
  name: shardvec
  version: {{ load_file_regex(load_file="pyproject.toml", regex_pattern='\\nversion = "([^"]+)"').group(1) }}

source:
  path: ../../..

build:
  script: {{ PYTHON }} -m pip install . --no-deps --no-build-isolation
  skip: true  # [not linux]

requirements:
  build: [{{ compiler("c") }}, {{ compiler("cxx") }}, cmake, make, pkg-config, libgomp]
  host: [python, pip, setuptools, wheel, pybind11, numpy, libboost-devel, spdlog >=1.12, fmt, nlohmann_json, zstd, xxhash,
         libhwy, libhwloc, libarchive, simdjson, icu, eigen, libxml2-devel, liblzma-devel, zlib, isa-l, bzip2]
  run: [python, numpy]

test:
  imports: [shardvec]
  commands: [shardvec --version]

about:
  license: MIT
  license_file: LICENSE
  summary: A fast, trustworthy word2vec trainer

shardvec_module(core PUBLIC fmt::fmt nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX PRIVATE PkgConfig::xxhash)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS SHARDVEC_VERSION="${PROJECT_VERSION}")

shardvec_module(corpus PUBLIC shardvec_core PRIVATE PkgConfig::zstd)

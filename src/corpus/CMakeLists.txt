shardvec_module(corpus PUBLIC shardvec_files PRIVATE PkgConfig::zstd)

shardvec_module(corpus_tools PUBLIC shardvec_corpus shardvec_text PRIVATE PkgConfig::xxhash simdjson::simdjson)

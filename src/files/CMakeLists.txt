shardvec_module(files PUBLIC shardvec_core)

shardvec_module(api PUBLIC shardvec_sweep)

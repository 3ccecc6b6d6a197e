shardvec_module(job PUBLIC shardvec_analysis  shardvec_train)

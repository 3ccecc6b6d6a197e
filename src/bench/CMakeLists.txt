shardvec_module(bench PUBLIC shardvec_job)

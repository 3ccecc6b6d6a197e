shardvec_module(sweep PUBLIC shardvec_job)

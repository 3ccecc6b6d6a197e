shardvec_module(exchange PUBLIC shardvec_model)

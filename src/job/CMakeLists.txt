shardvec_module(job PUBLIC shardvec_vectors shardvec_machine $<TARGET_NAME_IF_EXISTS:shardvec_corpus_tools>
                $<TARGET_NAME_IF_EXISTS:shardvec_train>)

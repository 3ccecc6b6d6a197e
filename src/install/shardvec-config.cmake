include(${CMAKE_CURRENT_LIST_DIR}/shardvec-targets.cmake)

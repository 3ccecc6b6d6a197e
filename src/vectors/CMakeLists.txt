find_package(Eigen3 REQUIRED NO_MODULE)
shardvec_module(vectors PUBLIC shardvec_core PRIVATE shardvec_kernels $<BUILD_INTERFACE:Eigen3::Eigen>)

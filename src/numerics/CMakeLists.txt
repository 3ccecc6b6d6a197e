find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Boost CONFIG REQUIRED)
shardvec_module(numerics PUBLIC shardvec_core
  PRIVATE shardvec_kernels $<BUILD_INTERFACE:Eigen3::Eigen> $<BUILD_INTERFACE:Boost::headers>)
set_source_files_properties(decompositions.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)

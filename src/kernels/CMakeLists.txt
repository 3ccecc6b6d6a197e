pkg_check_modules(hwy REQUIRED IMPORTED_TARGET GLOBAL libhwy)
shardvec_module(kernels PUBLIC shardvec_core PRIVATE PkgConfig::hwy)
# Highway includes each source again, once for each instruction set, by its name in this folder.
target_include_directories(shardvec_kernels PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
set_target_properties(shardvec_kernels PROPERTIES UNITY_BUILD OFF)

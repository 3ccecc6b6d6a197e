pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET GLOBAL hwloc>=2)
shardvec_module(machine PUBLIC shardvec_files PRIVATE PkgConfig::hwloc)

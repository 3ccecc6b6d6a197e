find_package(ZLIB REQUIRED)
find_package(simdjson REQUIRED)
pkg_check_modules(libarchive REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(icu REQUIRED IMPORTED_TARGET icu-uc icu-i18n)

shardvec_module(corpus_tools
  PUBLIC shardvec_corpus shardvec_settings
  PRIVATE PkgConfig::zstd PkgConfig::xxhash PkgConfig::libarchive PkgConfig::icu ZLIB::ZLIB simdjson::simdjson)

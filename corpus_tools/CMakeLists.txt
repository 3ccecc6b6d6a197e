find_package(ZLIB REQUIRED)
find_package(simdjson REQUIRED)
pkg_check_modules(libarchive REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(icu REQUIRED IMPORTED_TARGET icu-uc)

shardvec_module(corpus_tools
  PUBLIC shardvec_corpus
  PRIVATE PkgConfig::zstd PkgConfig::xxhash PkgConfig::libarchive PkgConfig::icu ZLIB::ZLIB simdjson::simdjson)
# Temporary files borrow the pack's codecs from src/corpus.
target_include_directories(shardvec_corpus_tools PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)

find_package(ZLIB REQUIRED)
find_package(LibXml2 REQUIRED)
pkg_check_modules(libarchive REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(icu REQUIRED IMPORTED_TARGET icu-uc icu-i18n)

shardvec_module(text
  PUBLIC shardvec_settings
  PRIVATE PkgConfig::zstd PkgConfig::libarchive PkgConfig::icu ZLIB::ZLIB LibXml2::LibXml2 simdjson::simdjson)

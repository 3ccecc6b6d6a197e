find_package(BZip2 REQUIRED)
find_package(LibXml2 REQUIRED)
pkg_check_modules(libarchive REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(lzma REQUIRED IMPORTED_TARGET liblzma>=5.4)
pkg_check_modules(icu REQUIRED IMPORTED_TARGET icu-uc icu-i18n)

shardvec_module(text
  PUBLIC shardvec_settings
  PRIVATE PkgConfig::zstd PkgConfig::isal PkgConfig::lzma BZip2::BZip2 PkgConfig::libarchive PkgConfig::icu
          LibXml2::LibXml2 simdjson::simdjson)

// The two kinds of element in a MediaWiki dump. Each is parsed alone, so that threads can share a dump.
#pragma once

#include <optional>

#include "text/wiki/wikitext.hpp"

namespace shardvec {

struct WikiPage {
  std::string title;
  std::string id;
  std::string timestamp;
  std::string wikitext;     // of its last revision
  bool is_article = false;  // and not a redirect, a talk page, a template or the like
};

// Each takes one whole element. If that is not well-formed, it returns nothing and sets `fault`.
std::optional<WikiNamespaces> parse_siteinfo(std::string_view xml, std::string& fault);
std::optional<WikiPage> parse_page(std::string_view xml, const WikiNamespaces& namespaces, std::string& fault);

}  // namespace shardvec

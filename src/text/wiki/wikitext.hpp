// From MediaWiki's markup to the prose that a reader sees, in time that is linear in any input.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace shardvec {

// The prefixes of titles, such as "Category", which depend on the wiki's language.
class WikiNamespaces {
 public:
  static constexpr int kFile = 6;
  static constexpr int kCategory = 14;

  // Knows the English names of files and categories, which every wiki takes.
  WikiNamespaces();
  void add(std::string_view name, int number);
  // 0 is that of articles.
  int of_title(std::string_view title) const;

 private:
  std::map<std::string, int> numbers_;  // by the name in upper case
};

struct WikiProse {
  std::string text;        // a line for each paragraph, heading or item of a list
  bool is_broken = false;  // some markup was never closed
};

// Without templates, tables, references, formulas, comments, files, categories or tags. The text must be UTF-8.
WikiProse prose_of_wikitext(std::string_view wikitext, const WikiNamespaces& namespaces);

}  // namespace shardvec

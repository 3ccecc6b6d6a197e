// What was done, in sentences fit for a paper, and the works that they cite.
#pragma once

#include <string>
#include <vector>

#include "core/json_fwd.hpp"

namespace shardvec {

struct Method {
  // One sentence, which may quote full stops. It names works as `cite` does.
  Method& add(std::string sentence);
  Method& add(const Method& later);
  std::string text() const;
  // The BibTeX entries of the works that the text cites, in the order of their first mention.
  std::string bibtex() const;

  std::vector<std::string> sentences = {};
};

// "Khodak et al., 2018", by its BibTeX key.
std::string cite(std::string_view key);

// How a command's JSON begins, so that `methods` can read it.
Json record_of(std::string_view command, const Method& method);

}  // namespace shardvec

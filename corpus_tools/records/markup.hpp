// The HTML that extractors and scrapers leave behind in text. This is no parser of whole pages.
#pragma once

#include <string>
#include <string_view>

namespace shardvec {

// Decodes numeric entities, those of Latin-1, and the common ones for punctuation.
std::string without_entities(std::string_view text);
// Drops tags too. Line ends stay.
std::string without_markup(std::string_view text);

}  // namespace shardvec

// The HTML that extractors and scrapers leave behind in text. This is no parser of whole pages.
#pragma once

#include <string>
#include <string_view>

namespace shardvec {

// Decodes numeric entities, and those of HTML 4.
std::string without_entities(std::string_view text);
// Drops the tags first, so that an escaped sign makes none. Line ends stay.
std::string without_markup(std::string_view text);

}  // namespace shardvec

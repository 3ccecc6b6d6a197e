// A page with no script and nothing to fetch, so that it can be mailed or archived with a paper.
#pragma once

#include <span>
#include <string>

namespace shardvec {

// Each escapes all but the `body`, which is HTML.
std::string whole_page(std::string_view title, std::string_view lead, std::string_view body);
std::string page_section(std::string_view title, std::string_view note, std::string_view body);
// The names of a chart's series, in their colours.
std::string page_legend(std::span<const std::string> names);

}  // namespace shardvec

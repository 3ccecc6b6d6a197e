// A list in a table's cell, as pandas writes one: ['the', 'cat'], NumPy's ['the' 'cat'], JSON's, or lists of those.
#pragma once

#include "corpus_tools/records/documents.hpp"

namespace shardvec {

// False, with nothing added, if the cell is not wholly such a list.
bool add_list_cell(std::string_view cell, std::string_view row, Documents& documents);

}  // namespace shardvec

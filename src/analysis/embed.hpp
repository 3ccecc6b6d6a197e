// A vector for each item of a list.
#pragma once

#include "analysis/items/items.hpp"
#include "text/tables/lists.hpp"

namespace shardvec {

struct EmbedSettings {
  SHARDVEC_SETTING(std::string, items, "", "The items: one a line, or a table");
  SHARDVEC_GROUP(RowChoice, rows);
  SHARDVEC_GROUP(ItemSettings, vectors);
};

struct EmbeddedItems {
  ItemVectors items;
  Result result;
};

// Several runs are aligned and averaged first. A file in the settings takes the place of `items`. The map takes time,
// so it is drawn only `for_page`.
EmbeddedItems embed_items(const Runs& runs, const EmbedSettings& settings, std::vector<std::string> items,
                          bool for_page, const Hooks& hooks);

// `item,source,count,d1,...`, a piece at a time. An item without a vector has empty cells.
void write_item_csv(const ItemVectors& items, const std::function<void(std::string_view)>& write);

}  // namespace shardvec

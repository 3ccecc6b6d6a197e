// Where `embed` writes its rows. Opened before long work, and written after it.
#pragma once

#include "analysis/items/items.hpp"
#include "job/vector_output.hpp"

namespace shardvec {

class ItemOutput {
 public:
  ItemOutput(const VectorTarget& target, const std::vector<std::string>& inputs, const Hooks& hooks);
  // Call it once. Only CSV has room for the evidence and for empty cells; elsewhere an item with no vector has NaN.
  void write(ItemVectors items, unsigned threads);

 private:
  std::optional<AtomicFile> table_;
  std::optional<VectorOutput> vectors_;
};

}  // namespace shardvec

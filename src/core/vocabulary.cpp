#include "core/vocabulary.hpp"

#include "core/bytes.hpp"

namespace shardvec {
namespace {

constexpr uint32_t kFree = UINT32_MAX;

}  // namespace

WordIndex::WordIndex(const Vocabulary& vocabulary)
    : vocabulary_(&vocabulary), rows_(std::bit_ceil(size_t{vocabulary.size()} * 2 + 1), kFree) {
  for (uint32_t row = 0; row < vocabulary.size(); ++row) {
    uint32_t& slot = rows_[slot_of(vocabulary.word(row))];
    if (slot == kFree) slot = row;
  }
}

size_t WordIndex::slot_of(std::string_view word) const {
  const size_t mask = rows_.size() - 1;
  size_t slot = checksum(word) & mask;
  while (rows_[slot] != kFree && vocabulary_->word(rows_[slot]) != word) slot = (slot + 1) & mask;
  return slot;
}

std::optional<uint32_t> WordIndex::find(std::string_view word) const {
  const uint32_t row = rows_[slot_of(word)];
  return row == kFree ? std::nullopt : std::optional(row);
}

}  // namespace shardvec

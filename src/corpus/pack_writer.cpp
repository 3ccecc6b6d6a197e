#include "corpus/pack_writer.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "core/error.hpp"
#include "core/parallel.hpp"

namespace shardvec {
namespace {

constexpr size_t kSectionsPerThread = 4;

struct WordStretch {
  const Vocabulary* words;
  uint32_t begin;
  uint32_t end;
};
using WordSection = std::vector<WordStretch>;

// The last is not full, and may be empty.
std::vector<WordSection> cut_into_sections(std::span<const Vocabulary> parts) {
  std::vector<WordSection> sections(1);
  size_t bytes = 0;
  for (const Vocabulary& part : parts) {
    for (uint32_t begin = 0, end = 0; begin < part.size(); begin = end) {
      while (end < part.size() && bytes < kWordSectionBytes) bytes += part.word(end++).size() + kWordOverhead;
      sections.back().push_back({&part, begin, end});
      if (bytes < kWordSectionBytes) continue;
      sections.emplace_back();
      bytes = 0;
    }
  }
  return sections;
}

void require_order(const Vocabulary& before, std::string_view word, uint64_t count) {
  const uint32_t last = before.size() - 1;
  const bool in_order =
      before.empty() || count < before.count(last) || (count == before.count(last) && word > before.word(last));
  if (!in_order || count == 0 || word.empty() || word.size() > kMaxWordBytes)
    throw std::logic_error("PackWriter was given a word that is out of order or impossible");
}

Vocabulary joined(const WordSection& section) {
  Vocabulary all;
  for (const auto [words, begin, end] : section) {
    for (uint32_t row = begin; row < end; ++row) {
      require_order(all, words->word(row), words->count(row));
      all.add(words->word(row), words->count(row));
    }
  }
  return all;
}

}  // namespace

size_t block_symbols_for(uint64_t tokens) {
  return std::clamp<uint64_t>(std::bit_floor(tokens / 256), 4096, kMaxBlockSymbols);
}

std::span<const Symbol> first_block(std::span<const Symbol> symbols, size_t limit) {
  symbols = symbols.first(std::min(symbols.size(), limit));
  for (size_t size = symbols.size(); size > 0; --size) {
    if (symbols[size - 1] < kFirstWord) return symbols.first(size);
  }
  return symbols;
}

BlockCounts count_ends(std::span<const Symbol> block) {
  BlockCounts counts = {static_cast<uint32_t>(block.size())};
  for (const Symbol symbol : block) {
    counts.sentences += symbol < kFirstWord ? 1 : 0;
    counts.documents += symbol == kEndOfDocument ? 1 : 0;
  }
  return counts;
}

uint64_t extend_checksum(uint64_t so_far, uint64_t content) {
  return checksum(as_bytes(std::span(&content, 1)), so_far);
}

uint64_t checksum_of_words(const Vocabulary& words) {
  uint64_t sum = 0;
  for (const WordSection& section : cut_into_sections({&words, 1})) {
    if (!section.empty()) sum = extend_checksum(sum, encode_words(joined(section)).content_checksum);
  }
  return sum;
}

void PackWriter::add_word(std::string_view word, uint64_t count) {
  pending_words_.add(word, count);
  if (pending_words_.letter_bytes() >= threads_ * kSectionsPerThread * kWordSectionBytes) write_words({}, true);
}

// Writes the pending words and then these. Those that do not fill a section may be left pending.
void PackWriter::write_words(std::vector<Vocabulary> parts, bool holds_back) {
  if (block_symbols_ != 0) throw std::logic_error("PackWriter was given words after symbols");
  parts.insert(parts.begin(), std::exchange(pending_words_, {}));
  std::vector<WordSection> sections = cut_into_sections(parts);
  if (holds_back || sections.back().empty()) {
    pending_words_ = joined(sections.back());
    sections.pop_back();
  }
  std::vector<EncodedSection> encoded(sections.size());
  parallel_for(encoded.size(), threads_, [&](size_t index) { encoded[index] = encode_words(joined(sections[index])); });
  for (const WordSection& section : sections) {
    for (const auto [words, begin, end] : section) {
      require_order(last_word_, words->word(begin), words->count(begin));
      last_word_ = joined({{words, end - 1, end}});
      totals_.words += end - begin;
      counted_tokens_ = std::reduce(words->counts().begin() + begin, words->counts().begin() + end, counted_tokens_);
    }
  }
  if (totals_.words > kMaxWords) fail("the corpus has more than {} distinct words; raise ⟦min-count⟧", kMaxWords);
  add_sections(encoded);
  word_section_count_ += static_cast<uint32_t>(encoded.size());
}

void PackWriter::append_all(std::span<const std::span<const Symbol>> stretches) {
  if (block_symbols_ == 0) {
    write_words({}, false);
    block_symbols_ = block_symbols_for(counted_tokens_);
    capacity_ = block_symbols_ * threads_ * kSectionsPerThread + block_symbols_ / 2;
    room_ = std::make_unique_for_overwrite<Symbol[]>(capacity_);
  }
  for (std::span<const Symbol> rest : stretches) {
    while (!rest.empty()) {
      const size_t taken = std::min(rest.size(), capacity_ - pending_);
      arriving_.emplace_back(rest.first(taken), std::exchange(pending_, pending_ + taken));
      rest = rest.subspan(taken);
      if (pending_ == capacity_) write_blocks(block_symbols_);
    }
  }
  copy_arrivals();
}

PackTotals PackWriter::finish(RecordWriter* records) {
  append_all({});
  const bool ended = pending_ == 0 || room_[pending_ - 1] == kEndOfDocument;
  write_blocks(0);
  if (!ended || totals_.tokens != counted_tokens_) throw std::logic_error("PackWriter's symbols and counts disagree");
  std::string description;
  put(description, totals_);
  put(description, word_section_count_);
  put_string(description, recipe_);
  description += records != nullptr ? records->finish(container_, totals_.documents) : std::string(kNoRecords);
  container_.finish(description + block_index_);
  return totals_;
}

void PackWriter::add_sections(std::span<const EncodedSection> sections) {
  std::vector<std::string_view> bytes;
  for (const EncodedSection& section : sections) {
    bytes.push_back(section.bytes);
    totals_.checksum = extend_checksum(totals_.checksum, section.content_checksum);
  }
  container_.add_sections(bytes, threads_);
}

void PackWriter::copy_arrivals() {
  parallel_for(arriving_.size(), threads_,
               [&](size_t at) { std::ranges::copy(arriving_[at].first, &room_[arriving_[at].second]); });
  arriving_.clear();
}

// Leaves up to `held_back` symbols, since where a block ends is known only once a full block is in view.
void PackWriter::write_blocks(size_t held_back) {
  std::vector<std::span<const Symbol>> blocks;
  copy_arrivals();
  std::span<const Symbol> rest(room_.get(), pending_);
  while (rest.size() > held_back) rest = rest.subspan(blocks.emplace_back(first_block(rest, block_symbols_)).size());
  std::vector<EncodedSection> encoded(blocks.size());
  std::vector<BlockCounts> counts(blocks.size());
  parallel_for(blocks.size(), threads_, [&](size_t index) {
    std::optional<BlockEncoder>& encoder = encoders_[thread_number()];
    if (!encoder) encoder.emplace();
    encoded[index] = {encoder->encode(blocks[index]), checksum(as_bytes(blocks[index]))};
    counts[index] = count_ends(blocks[index]);
  });
  add_sections(encoded);
  for (const BlockCounts& block : counts) {
    put(block_index_, block);
    totals_.tokens += block.symbols - block.sentences;
    totals_.sentences += block.sentences;
    totals_.documents += block.documents;
  }
  std::memmove(room_.get(), rest.data(), rest.size_bytes());
  pending_ = rest.size();
}

}  // namespace shardvec

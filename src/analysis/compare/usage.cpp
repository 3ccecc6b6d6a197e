#include "analysis/compare/usage.hpp"

#include <cmath>

#include "analysis/items/item_forms.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "corpus_tools/rewrite/rewrite.hpp"
#include "kernels/matrix_product.hpp"
#include "kernels/row_sweeps.hpp"

namespace shardvec {
namespace {

constexpr size_t kPassagesOfItem = 200;

// The item with up to `reach` words on each side, as a first place and an end.
std::pair<size_t, size_t> widened(std::span<const Symbol> text, size_t begin, size_t end, size_t reach) {
  const size_t earliest = begin - std::min(begin, reach);
  const size_t latest = std::min(end + reach, text.size());
  while (begin > earliest && text[begin - 1] >= kFirstWord) --begin;
  while (end < latest && text[end] >= kFirstWord) ++end;
  return {begin, end};
}

struct alignas(kCacheLine) SearchedBlock {
  struct Hit {
    uint32_t item;
    uint32_t document;  // within the block
    uint32_t begin;
    uint32_t end;
  };
  struct Document {
    uint64_t number;
    std::optional<uint32_t> unit;
  };

  void search(std::span<const Symbol> block, const ItemForms& forms) {
    text.assign(block.begin(), block.end());
    hits.clear();
    ends = 0;
    const Symbol* const first = text.data();
    for (uint32_t at = 0; at < text.size(); ++at) {
      ends += first[at] == kEndOfDocument ? 1 : 0;
      forms.match(first + at, first + text.size(), [&](uint32_t item, const Symbol* after) {
        hits.push_back({item, ends, at, static_cast<uint32_t>(after - first)});
      });
    }
  }

  size_t number = 0;
  std::vector<Symbol> text;
  std::vector<Hit> hits;
  uint32_t ends = 0;
  std::vector<Document> documents;
};

class UsageScan {
 public:
  UsageScan(const Pack& pack, const Units& units, const ContextVectors& contexts, size_t items)
      : units_(units),
        contexts_(contexts),
        groups_(units.groups().all().size()),
        usage_{Matrix(items * units.all().size(), contexts.dim()), std::vector<uint64_t>(items * units.all().size()),
               std::vector<std::vector<Passage>>(items * groups_)},
        record_(pack),
        seen_(groups_) {
    next_document();
  }

  Usage take() { return std::move(usage_); }

  // For each block in turn.
  void find_units(SearchedBlock& block) {
    block.documents = {open_};
    while (block.documents.size() <= block.ends) block.documents.push_back(next_document());
  }

  // Each thread takes its own share of the items.
  void add(const SearchedBlock& block, size_t share, size_t shares, std::span<float> context) {
    for (const SearchedBlock::Hit& hit : block.hits) {
      const auto [document, unit] = block.documents[hit.document];
      if (hit.item % shares != share || !unit) continue;
      const size_t cell = hit.item * units_.all().size() + *unit;
      const std::span<float> sum = usage_.sums.row(cell);
      for (size_t at = 0; at < sum.size(); at += kCacheLine / sizeof(float)) __builtin_prefetch(&sum[at], 1);
      const double length = contexts_.sum(block.text, hit.begin, hit.end, context);
      if (length == 0) continue;
      const auto scale = static_cast<float>(1 / length);
      add_product({.rows = 1,
                   .depth = 1,
                   .columns = usage_.sums.stride(),
                   .left = &scale,
                   .right = context.data(),
                   .out = sum.data()});
      ++usage_.counts[cell];
      offer_passage(block, hit, document, usage_.passages[hit.item * groups_ + units_.all()[*unit].group]);
    }
  }

 private:
  SearchedBlock::Document next_document() {
    const bool has_more = record_.next_document();
    return open_ = {record_.number(), has_more ? units_.of(record_, seen_) : std::nullopt};
  }

  // The sample is a heap of the lowest lots.
  void offer_passage(const SearchedBlock& block, const SearchedBlock::Hit& hit, uint64_t document,
                     std::vector<Passage>& sample) const {
    const uint64_t lot = mix_bits(block.number * kMaxBlockSymbols + hit.begin + 1);
    if (sample.size() * groups_ >= kPassagesOfItem) {
      if (lot > sample.front().lot) return;
      std::ranges::pop_heap(sample, {}, &Passage::lot);
      sample.pop_back();
    }
    const auto [first, last] = widened(block.text, hit.begin, hit.end, Passage::kReach);
    sample.push_back(
        {lot, document, {block.text.data() + first, block.text.data() + last}, hit.begin - first, hit.end - first});
    std::ranges::push_heap(sample, {}, &Passage::lot);
  }

  const Units& units_;
  const ContextVectors& contexts_;
  size_t groups_;
  Usage usage_;
  RecordReader record_;
  std::vector<uint64_t> seen_;
  SearchedBlock::Document open_ = {};
};

}  // namespace

double ContextVectors::sum(std::span<const Symbol> text, size_t begin, size_t end, std::span<float> row) const {
  std::array<Row, 2 * kContextWindow> rows;
  std::array<float, 2 * kContextWindow> weights;
  size_t size = 0;
  const auto [first, last] = widened(text, begin, end, kContextWindow);
  for (size_t at = first; at < last; ++at) {
    const ContextWord word = words_[text[at]];
    if ((at >= begin && at < end) || word.weight == 0) continue;
    rows[size] = const_cast<Row>(rows_.row(word.row).data());  // they are only read
    weights[size++] = word.weight;
  }
  if (size == 0) return 0;
  compose_rows({rows.data(), size}, {weights.data(), size}, rows_.stride(), row.data());
  return std::sqrt(dot(row, row));
}

Usage scan_usage(const Pack& pack, const Vocabulary& words, const Units& units, const ContextVectors& contexts,
                 std::span<const std::vector<std::string>> items, unsigned threads, const ProgressCallback& progress) {
  ItemForms forms(words);
  for (uint32_t item = 0; item < items.size(); ++item) {
    if (!items[item].empty()) forms.add(items[item], item);
  }
  UsageScan scan(pack, units, contexts, items.size());
  BlockScanner scanner(pack, threads);
  std::vector<SearchedBlock> blocks(scanner.batch_size());
  Matrix scratch(threads, contexts.dim());
  const auto search = [&](size_t block, size_t slot) {
    blocks[slot].number = block;
    blocks[slot].search(scanner.read(block), forms);
  };
  scanner.scan("reading contexts", progress, search, [&](size_t slots) {
    for (SearchedBlock& block : std::span(blocks).first(slots)) scan.find_units(block);
    parallel_for(threads, threads, [&](size_t share) {
      for (const SearchedBlock& block : std::span(blocks).first(slots))
        scan.add(block, share, threads, scratch.row(share));
    });
    return true;
  });
  return scan.take();
}

}  // namespace shardvec

#include "analysis/items/occurrences.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "analysis/items/item_forms.hpp"
#include "corpus/parts.hpp"
#include "corpus_tools/rewrite/rewrite.hpp"
#include "text/spelling/normalize.hpp"

namespace shardvec {
namespace {

// The most frequent words have every context, and so say nothing about the link between contexts and meaning.
constexpr uint32_t kFirstAnchor = 100;
constexpr uint32_t kAnchorEnd = 15000;
// The samples' sizes bound the time and the memory, however large the corpus.
constexpr size_t kAnchorSample = 100;
constexpr size_t kItemSample = 300;

Occurrences::Context context_of(std::span<const Symbol> block, const Symbol* begin, const Symbol* end, uint64_t lot,
                                uint64_t stretch) {
  Occurrences::Context context{lot, stretch, {}};
  Symbol* out = context.words.data();
  const Symbol* first = begin - std::min<ptrdiff_t>(kContextWindow, begin - block.data());
  const Symbol* last = end + std::min<ptrdiff_t>(kContextWindow, block.data() + block.size() - end);
  while (begin != first && *--begin >= kFirstWord) *out++ = *begin;
  while (end != last && *end >= kFirstWord) *out++ = *end++;
  return context;
}

class OccurrenceScan {
 public:
  OccurrenceScan(const Pack& pack, std::span<const std::string> items, Sought sought, Occurrences& result)
      : pack_(pack), result_(result), forms_(result.words), wants_contexts_(sought == Sought::contexts) {
    result.first_anchor = std::min(kFirstAnchor, result.words.size() / 20);
    result.anchors = wants_contexts_ ? std::min(kAnchorEnd, result.words.size()) - result.first_anchor : 0;
    for (uint32_t anchor = 0; anchor < result.anchors; ++anchor) add_target(result.first_anchor + anchor);
    std::map<std::vector<std::string>, uint32_t> targets;
    for (const std::string& item : items) {
      const std::vector<std::string> words = unjoined(words_of_item(item, forms_.index(), pack.recipe()));
      const auto [entry, is_new] = targets.try_emplace(words, static_cast<uint32_t>(result.targets.size()));
      result.item_targets.push_back(entry->second);
      if (!is_new) continue;
      add_target(forms_.index().find(fmt::format("{}", fmt::join(words, "_"))));
      if (!words.empty()) forms_.add(words, entry->second);
    }
  }

  struct Findings {
    std::vector<uint32_t> items_seen;
    std::vector<std::pair<uint32_t, Occurrences::Context>> contexts;
  };

  // Threads may call this at once.
  void search(std::span<const Symbol> block, size_t number, Findings& found) const {
    const uint64_t* lot_limits = lot_limits_.data();
    const Symbol first_anchor = kFirstWord + result_.first_anchor;
    const uint32_t anchors = result_.anchors;
    const Symbol* begin = block.data();
    const Symbol* end = begin + block.size();
    uint64_t document = pack_.blocks()[number].document;
    for (const Symbol* at = begin; at != end; ++at) {
      document += *at == kEndOfDocument ? 1 : 0;
      const uint64_t lot = mix_bits(number * kMaxBlockSymbols + static_cast<size_t>(at - begin) + 1);
      const auto draw = [&](uint32_t target, const Symbol* after) {
        if (lot <= lot_limits[target])
          found.contexts.emplace_back(target, context_of(block, at, after, lot, stretches_.at(number, document)));
      };
      if (*at - first_anchor < anchors) draw(*at - first_anchor, at + 1);
      forms_.match(at, end, [&](uint32_t target, const Symbol* after) {
        found.items_seen.push_back(target);
        if (wants_contexts_) draw(target, after);
      });
    }
  }

  void gather(Findings& found) {
    for (const uint32_t target : found.items_seen) ++result_.targets[target].count;
    for (const auto& [target, context] : found.contexts) {
      result_.targets[target].sample.push_back(context);
      if (result_.targets[target].sample.size() >= 2 * sample_size(target)) thin(target);
    }
    found.items_seen.clear();
    found.contexts.clear();
  }

  void finish() {
    for (uint32_t target = 0; target < result_.targets.size(); ++target) thin(target);
  }

 private:
  size_t sample_size(size_t target) const { return target < result_.anchors ? kAnchorSample : kItemSample; }

  // The count of a word says in advance which lots will do.
  void add_target(std::optional<uint32_t> word) {
    const uint64_t count = word ? result_.words.count(*word) : 0;
    const size_t wanted = sample_size(result_.targets.size());
    lot_limits_.push_back(count <= wanted ? UINT64_MAX : UINT64_MAX / count * wanted);
    result_.targets.emplace_back();
  }

  // Sorted by lot, the sample no longer shows in what order it was found.
  void thin(uint32_t target) {
    std::vector<Occurrences::Context>& sample = result_.targets[target].sample;
    std::ranges::sort(sample, {}, &Occurrences::Context::lot);
    if (sample.size() <= sample_size(target)) return;
    sample.resize(sample_size(target));
    lot_limits_[target] = sample.back().lot;
  }

  const Pack& pack_;
  Stretches stretches_{pack_};
  Occurrences& result_;
  ItemForms forms_;
  bool wants_contexts_;
  std::vector<uint64_t> lot_limits_;
};

}  // namespace

Occurrences find_occurrences(const Pack& pack, std::span<const std::string> items, Sought sought, unsigned threads,
                             const ProgressCallback& progress) {
  Occurrences result;
  result.words = pack.vocabulary();
  OccurrenceScan scan(pack, items, sought, result);
  BlockScanner scanner(pack, threads);
  std::vector<OccurrenceScan::Findings> found(scanner.batch_size());
  const auto search = [&](size_t block, size_t slot) {
    // Moved out while it grows, since neighbouring slots share a cache line.
    OccurrenceScan::Findings own = std::move(found[slot]);
    scan.search(scanner.read(block), block, own);
    found[slot] = std::move(own);
  };
  scanner.scan("finding items", progress, search, [&](size_t slots) {
    for (size_t slot = 0; slot < slots; ++slot) scan.gather(found[slot]);
    return true;
  });
  scan.finish();
  return result;
}

}  // namespace shardvec

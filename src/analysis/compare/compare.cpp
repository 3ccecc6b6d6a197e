#include "analysis/compare/compare.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <set>

#include "analysis/compare/description.hpp"
#include "analysis/compare/usage.hpp"
#include "analysis/items/item_forms.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "numerics/group_distance.hpp"
#include "text/spelling/normalize.hpp"
#include "text/tables/lists.hpp"
#include "vectors/search.hpp"

namespace shardvec {
namespace {

// Of items in units, which bounds the memory. More items take another scan.
constexpr size_t kSumsInScan = 200'000;
constexpr uint32_t kUsualPermutations = 10'000;
// Rarer words are unsure, and would crowd the lists.
constexpr size_t kListedAmong = 20'000;
constexpr uint32_t kCandidatesForWord = 20;

struct SoughtItems {
  std::vector<std::string> names;
  std::vector<std::vector<std::string>> words;
};

// Each once, since a repeat would count as another test.
SoughtItems items_to_seek(std::span<const std::string> given, const Pack& pack, const Vocabulary& words,
                          uint32_t limit) {
  SoughtItems items;
  for (uint32_t row = 0; given.empty() && row < std::min(limit, words.size()); ++row)
    items.words.push_back({items.names.emplace_back(words.word(row))});
  const WordIndex index(words);
  std::set<std::vector<std::string>> seen;
  for (const std::string& item : given) {
    std::vector<std::string> own = unjoined(words_of_item(item, index, pack.recipe()));
    if (item.empty() || (!own.empty() && !seen.insert(own).second)) continue;
    items.names.push_back(item);
    items.words.push_back(std::move(own));
  }
  return items;
}

// Tests and describes the items of one scan.
struct ItemTests {
  // Without the groups that have the item in only one unit. Nothing if fewer than two are left.
  std::optional<GroupDistance> distance_of(size_t item) const {
    std::vector<ObservedUnit> observed;
    std::vector<size_t> in_group(groups);
    for (size_t unit = 0, cell = item * units.all().size(); unit < units.all().size(); ++unit, ++cell) {
      if (usage.counts[cell] == 0) continue;
      observed.push_back(
          {usage.sums.row(cell), usage.counts[cell], units.all()[unit].group, units.all()[unit].cluster});
      ++in_group[observed.back().group];
    }
    std::erase_if(observed, [&](const ObservedUnit& unit) { return in_group[unit.group] < 2; });
    if (std::ranges::count_if(in_group, [](size_t count) { return count >= 2; }) < 2) return std::nullopt;
    return GroupDistance(std::move(observed), groups);
  }

  double p_of(const GroupDistance& distance, size_t item, uint64_t permutations) const {
    return distance.p(permutations, checksum(names[item], settings.seed));
  }

  Json typical_passages(size_t row) const {
    Matrix context(1, contexts.dim());
    std::multimap<double, const Passage*, std::greater<>> ranked;
    for (const Passage& passage : usage.passages[row]) {
      const double length = contexts.sum(passage.words, passage.begin, passage.end, context.row(0));
      ranked.emplace(dot(context.row(0), means.row(row)) / length, &passage);
    }
    Json typical = Json::array();
    std::set<std::vector<Symbol>> shown;
    for (const auto& [nearness, passage] : ranked) {
      if (typical.size() == settings.passages || !shown.insert(passage->words).second) continue;
      std::vector<std::string_view> text;
      for (const Symbol symbol : passage->words) text.push_back(words.word(symbol - kFirstWord));
      typical.push_back({{"document", passage->document}, {"text", fmt::format("{}", fmt::join(text, " "))}});
    }
    return typical;
  }

  Json test(size_t item) {
    Json row = {{"item", names[item]}, {"count", 0}, {"difference", nullptr}, {"p", nullptr}, {"q", nullptr}};
    const std::optional<GroupDistance> distance = distance_of(item);
    if (distance) {
      row["difference"] = distance->difference();
      row["p"] = p_of(*distance, item, settings.permutations.value_or(kUsualPermutations));
    }
    uint64_t total = 0;
    for (uint32_t group = 0; group < groups; ++group) {
      const size_t at = item * groups + group;
      uint64_t count = 0;
      for (size_t unit = 0; unit < units.all().size(); ++unit)
        count += units.all()[unit].group == group ? usage.counts[item * units.all().size() + unit] : 0;
      total += count;
      if (distance) distance->add_means(group, means.row(at), contrasts.row(at));
      row["groups"].push_back({{"group", units.groups().all()[group].name},
                               {"count", count},
                               {"tested", has_vector(means.row(at))},
                               {"nearest", Json::array()},
                               {"telling", Json::array()},
                               {"passages", has_vector(means.row(at)) ? typical_passages(at) : Json::array()}});
    }
    row["count"] = total;
    return row;
  }

  // Where few items have the smallest p that the permutations can give, that p is too coarse for their q.
  void refine(std::span<Json> rows, size_t all_items, const ProgressCallback& progress) const {
    constexpr size_t kPermutationsForItem = 100;  // so that q can fall to 0.01
    std::vector<size_t> lowest;
    for (size_t item = 0; item < rows.size(); ++item) {
      if (number_or_nan(rows[item]["p"]) * kUsualPermutations < 3) lowest.push_back(item);
    }
    const size_t wanted = kPermutationsForItem * all_items / std::max<size_t>(lowest.size(), 1);
    if (settings.permutations || wanted <= kUsualPermutations) return;
    for_each(lowest.size(), progress, [&](size_t at) {
      if (const auto distance = distance_of(lowest[at])) rows[lowest[at]]["p"] = p_of(*distance, lowest[at], wanted);
    });
  }

  // Telling words are chosen among the near ones. Otherwise they would be rare words that neither group uses.
  void list_words(std::span<Json> rows) const {
    const size_t among = std::min(kListedAmong, space.matrix().rows());
    const size_t candidates = size_t{kCandidatesForWord} * settings.top;
    std::vector<Neighbours> found = nearest_rows(space.matrix(), among, means, candidates, settings.threads);
    for (size_t at = 0; at < found.size(); ++at) {
      if (!has_vector(means.row(at))) continue;
      Neighbours& near = found[at];
      const std::optional<uint32_t> itself = space.find(names[at / groups]);
      std::erase_if(near, [&](Neighbour word) { return word.row == itself; });
      const auto list_first = [&](const char* key) {
        for (const Neighbour word : std::span(near).first(std::min<size_t>(settings.top, near.size())))
          rows[at / groups]["groups"][at % groups][key].push_back(space.word(word.row));
      };
      list_first("nearest");
      for (Neighbour& word : near)
        word.score = static_cast<float>(dot(space.matrix().row(word.row), contrasts.row(at)));
      std::ranges::stable_sort(near, std::greater(), &Neighbour::score);
      list_first("telling");
    }
  }

  void for_each(size_t count, const ProgressCallback& progress, const std::function<void(size_t)>& work) const {
    const size_t step = size_t{16} * settings.threads;
    for (size_t done = 0; done < count; done += step) {
      if (progress) progress({"testing", "items", done, count});
      parallel_for(std::min(step, count - done), settings.threads, [&](size_t at) { work(done + at); });
    }
  }

  const CompareSettings& settings;
  const WordSpace& space;
  const Vocabulary& words;
  const Units& units;
  const ContextVectors& contexts;
  std::span<const std::string> names;
  Usage usage;
  size_t groups = units.groups().all().size();
  // By item, and within it by group.
  Matrix means{names.size() * groups, contexts.dim()};
  Matrix contrasts{names.size() * groups, contexts.dim()};
};

// What all the words share would make every group's nearest words the same.
WordSpace centred(WordSpace space, unsigned threads) {
  const std::string name = space.name();
  Vectors vectors = std::move(space).release();
  center_rows(vectors.matrix, threads);
  return {std::move(vectors), name};
}

}  // namespace

Result compare_usage(const Runs& runs, const CompareSettings& settings, std::vector<std::string> items,
                     const Hooks& hooks) {
  if (settings.corpus.empty() || settings.grouping.by.empty())
    fail<UsageError>("a comparison needs ⟦corpus⟧ and ⟦by⟧; give both");
  if (runs.series.count != 1) fail<UsageError>("a comparison takes one model, not {}; name one", runs.series.count);
  if (!settings.items.empty()) items = read_items(settings.items, {settings.column}, settings.lists.encoding, hooks);
  Pack pack(settings.corpus);
  select_documents(pack, settings.documents.where, hooks);
  const Units units(pack, settings.grouping, hooks);
  const Vocabulary words = pack.vocabulary();
  const SoughtItems sought = items_to_seek(items, pack, words, settings.limit);
  if (sought.names.empty()) fail<UsageError>("the items are all blank; give some words");
  const WordSpace space = centred(runs.series.open(0), settings.threads);
  const ContextVectors contexts(space.matrix(), weigh_words(space, pack, words));

  std::vector<Json> rows(sought.names.size());
  const size_t step = kSumsInScan / units.all().size();
  for (size_t first = 0; first < rows.size(); first += step) {
    const std::span<Json> own = std::span(rows).subspan(first, std::min(step, rows.size() - first));
    ItemTests tests{settings,
                    space,
                    words,
                    units,
                    contexts,
                    std::span(sought.names).subspan(first, own.size()),
                    scan_usage(pack, words, units, contexts, std::span(sought.words).subspan(first, own.size()),
                               settings.threads, hooks.progress)};
    tests.for_each(own.size(), hooks.progress, [&](size_t item) { own[item] = tests.test(item); });
    tests.refine(own, rows.size(), hooks.progress);
    tests.list_words(own);
  }
  std::vector<double> p;
  for (const Json& row : rows) p.push_back(number_or_nan(row["p"]));
  const std::vector<double> q = false_discovery_rates(p);
  for (size_t item = 0; item < rows.size(); ++item) rows[item]["q"] = std::isnan(q[item]) ? Json() : Json(q[item]);
  return describe_comparison(runs, settings, units, std::move(rows), items.empty(), hooks);
}

}  // namespace shardvec

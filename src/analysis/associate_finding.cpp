#include <algorithm>

#include "analysis/associate.hpp"
#include "analysis/finding_charts.hpp"
#include "analysis/page.hpp"
#include "core/text.hpp"

namespace shardvec {
namespace {

Method association_method(const Association& association, const Spread& spread, const AssociateSettings& settings) {
  const bool is_whole = association.has_two_targets();
  Method method = item_method(settings.vectors);
  method.add(fmt::format(
      "Association was measured by the {}Word Embedding Association Test ({}). Effect sizes divide by the sample "
      "standard deviation, and one-sided p-values come from {} permutations of the {}.",
      is_whole ? "" : "single-word form of the ", cite("caliskan2017"),
      association.is_exact ? "all" : format_count(settings.permutations) + " random",
      is_whole ? "targets" : "attributes"));
  if (spread.runs > 1) method.add(fmt::format("Both were averaged over {}.", spread.runs_in_words()));
  return method;
}

void put_test(Json& json, const TestFigures& test, const Spread& spread) {
  spread.put(json, "leaning", test.leaning);
  spread.put(json, "effect_size", test.effect_size);
  spread.put(json, "p", test.p);
  spread.put(json, "p_two_sided", test.p_two_sided);
}

std::vector<ResultTable::Cell> test_cells(std::vector<ResultTable::Cell> before, const TestFigures& test,
                                          const Spread& spread) {
  before.emplace_back(test.p.mean());
  if (spread.runs > 1) before.emplace_back(spread.summary(test.p).most);
  before = spread.cells(std::move(before), test.effect_size);
  before.emplace_back(test.leaning.mean());
  return before;
}

ResultTable test_table(std::vector<std::string> before, const Spread& spread) {
  before.emplace_back("p");
  if (spread.runs > 1) before.emplace_back("highest_p");
  before = spread.headings(std::move(before), "effect_size");
  before.emplace_back("leaning");
  return ResultTable(std::move(before));
}

ResultTable tally_sets(const Association& association, Json& json) {
  ResultTable table({"set", "role", "items", "missing"});
  for (const Association::Set& set : association.sets) {
    const std::string role = &set < association.attributes().data() ? "targets" : "attributes";
    std::vector<std::string> missing;
    for (const size_t row : set.rows) {
      if (!association.evidence[row].has_vector()) missing.push_back(association.evidence[row].item);
    }
    const uint64_t used = set.rows.size() - missing.size();
    table.add({set.name, role, used, uint64_t{missing.size()}});
    json[role].push_back({{"name", set.name}, {"items", used}, {"missing", missing}});
  }
  return table;
}

}  // namespace

Finding association_finding(const Association& association, const Runs& runs, const AssociateSettings& settings) {
  const Spread spread = runs.spread();
  Finding finding("associate", "Association test", association_method(association, spread, settings), runs.names,
                  spread);
  const std::string& first = association.attributes()[0].name;
  const std::string& second = association.attributes()[1].name;
  // With one set of targets there is no overall test, and these are null.
  put_test(finding.json, association.overall, association.has_two_targets() ? spread : Spread());
  finding.json["exact"] = association.is_exact;
  const ResultTable sets = tally_sets(association, finding.json);

  finding.item_table = test_table({"item", "source", "count", "set"}, spread);
  const bool has_effects =
      std::ranges::any_of(association.items, [](auto& item) { return !std::isnan(item.effect_size.mean()); });
  const auto shown = has_effects ? &TestFigures::effect_size : &TestFigures::leaning;
  std::vector<ChartRow> charted;
  std::vector<std::string> names;
  for (const Association::Set& set : association.targets()) {
    for (const size_t row : set.rows) {
      const ItemEvidence& item = association.evidence[row];
      std::vector<ResultTable::Cell> cells = item.cells();
      cells.emplace_back(set.name);
      finding.item_table.add(test_cells(cells, association.items[row], spread));
      Json& entry = finding.json["items"].emplace_back(item.json());
      entry["set"] = set.name;
      put_test(entry, association.items[row], spread);
      charted.push_back({item.item, association.items[row].*shown, names.size()});
    }
    names.push_back(set.name);
  }

  finding.main_table = finding.item_table;
  finding.headline = fmt::format("A positive leaning puts an item nearer to {} than to {}.{}", first, second,
                                 has_effects ? "" : " One word against one has no effect size.");
  if (association.has_two_targets()) {
    const TestFigures& test = association.overall;
    finding.headline = fmt::format("{} against {}, on {} against {}: ", names[0], names[1], first, second);
    finding.headline += std::isnan(test.effect_size.mean())
                            ? fmt::format("the leanings differ by {}, and are too few or too alike for an effect size.",
                                          spread.in_words(test.leaning, 4))
                            : fmt::format("the effect size is {}, and one-sided p = {}.",
                                          spread.in_words(test.effect_size), spread.in_words(test.p, 4));
    finding.main_table = test_table({}, spread);
    finding.main_table.add(test_cells({}, test, spread));
    finding.parts.push_back({"Test",
                             fmt::format("Positive if {} leans more to {} than {} does.", names[0], first, names[1]),
                             "", finding.main_table});
  }
  finding.parts.push_back(
      {"Each target", fmt::format("The single-word test, which is positive towards {}.", first),
       page_legend(names) + interval_chart(charted, spread, has_effects ? "Effect size" : "Leaning"),
       finding.item_table});
  finding.parts.push_back({"Sets", "An item without a vector is left out.", "", sets});
  return finding;
}

}  // namespace shardvec

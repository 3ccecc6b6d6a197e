#include "analysis/compare/description.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "analysis/items/occurrences.hpp"
#include "core/text.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

constexpr double kLevel = 0.05;
constexpr size_t kMostRanked = 20;
constexpr size_t kMostDescribed = 5;

std::vector<const Json*> most_different_first(const Json& items) {
  std::vector<const Json*> order;
  for (const Json& item : items) order.push_back(&item);
  std::ranges::stable_sort(order, {}, [](const Json* item) {
    return (*item)["p"].is_null() ? std::pair(2.0, 0.0)
                                  : std::pair((*item)["p"].get<double>(), -(*item)["difference"].get<double>());
  });
  return order;
}

Method comparison_method(const CompareSettings& settings, const Units& units, size_t tested) {
  std::vector<std::string> names;
  for (const Groups::Group& group : units.groups().all()) names.push_back(group.name);
  const std::string& bin = settings.grouping.bin;
  Method method;
  method.add(fmt::format(
      "Usage was compared between the groups of '{}' ({}{}){} by the contexts of each item, in the manner of embedding "
      "regression ({}).",
      settings.grouping.by, bin.empty() ? "" : "bins of one " + (is_letter(bin[0]) ? bin : "span of " + bin) + ": ",
      fmt::join(names, ", "), conditions_in_words(", among the documents", settings.documents.where),
      cite("rodriguez2023")));
  method.add(
      fmt::format("A context was the sum of the centred vectors of the {} words on each side, with frequent words "
                  "weighted down ({}), "
                  "at length 1.",
                  kContextWindow, cite("arora2017")));
  method.add(
      fmt::format("The independent units were {}; each was weighted by its precision, and an item's difference was the "
                  "squared distance between the groups' mean contexts{}, corrected for its bias.",
                  units.in_words(), names.size() > 2 ? ", averaged over pairs of groups" : ""));
  return method.add(
      fmt::format("Its p came from permuting the groups among those units{}, and q from the false-discovery rate over "
                  "{} item{} ({}).",
                  units.has_crossing_clusters() ? " (within each one that spanned several groups)" : "",
                  format_count(tested), tested == 1 ? "" : "s", cite("benjamini1995")));
}

std::string left_out_in_words(const Groups& groups) {
  if (groups.blank() + groups.unreadable() + groups.others() == 0) return "";
  return fmt::format("Documents left out: {} in other groups, {} with no value, and {} that fit no bin.",
                     format_count(groups.others()), format_count(groups.blank()), format_count(groups.unreadable()));
}

void add_details(Result& result, std::span<const Json* const> ranked) {
  const auto listed = [](const Json& words) {
    return fmt::format("{}", fmt::join(words.get<std::vector<std::string>>(), " "));
  };
  ResultTable words(std::vector<std::string>{"item", "group", "count", "kind", "words"});
  ResultTable passages(std::vector<std::string>{"item", "group", "document", "passage"});
  for (const Json* item : ranked.first(std::min(kMostDescribed, ranked.size()))) {
    for (const Json& group : (*item)["groups"]) {
      if (group["tested"] == false) continue;
      for (const char* kind : {"nearest", "telling"})
        words.add({(*item)["item"], group["group"], group["count"], kind, listed(group[kind])});
      for (const Json& passage : group["passages"])
        passages.add({(*item)["item"], group["group"], passage["document"], passage["text"]});
    }
  }
  result.parts.push_back({"Words",
                          "For the items that differ most surely: the words nearest to a group's mean context, and the "
                          "near words that most set it apart from the others'.",
                          words});
  result.parts.push_back({"Passages", "Of a random sample, those nearest to their group's mean context.", passages});
}

Chart difference_chart(std::span<const Json* const> ranked) {
  Chart chart{{"Difference"}};
  chart.legend = {"q of 0.05 or more", "q below 0.05"};
  for (const Json* item : ranked.first(std::min(kMostRanked, ranked.size()))) {
    if ((*item)["q"].is_null()) continue;
    const auto name = (*item)["item"].get<std::string>();
    const double q = (*item)["q"];
    chart.dots.push_back({{(*item)["difference"], chart.add_row(name)},
                          3.5,
                          q < kLevel ? 1U : 0U,
                          fmt::format("{}: q {:.4f}", name, q)});
  }
  return chart;
}

}  // namespace

Result describe_comparison(const Runs& runs, const CompareSettings& settings, const Units& units,
                           std::vector<Json> items, bool ranks, const Hooks& hooks) {
  const auto below = [&](const char* key, double level) -> size_t {
    return std::ranges::count_if(items, [&](const Json& item) { return number_or_nan(item[key]) < level; });
  };
  const size_t tested = below("p", 2);
  if (tested < items.size()) {
    const Json& first = *std::ranges::find_if(items, [](const Json& item) { return item["p"].is_null(); });
    hooks.say(Level::warning,
              "items not tested, since fewer than two groups have them in two units: {} of {}; the first is '{}'",
              format_count(items.size() - tested), format_count(items.size()), excerpt(plain_text(first["item"])));
  }
  Result result("compare", "Usage by " + settings.grouping.by, runs, comparison_method(settings, units, tested));
  result.headline =
      fmt::format("Of {} items tested, {} differ by '{}' at q < 0.05, and {} have p < 0.05.", format_count(tested),
                  format_count(below("q", kLevel)), settings.grouping.by, format_count(below("p", kLevel)));
  result.note = fmt::format("Taken as independent: {}.", units.in_words());
  Json groups;
  for (const Groups::Group& group : units.groups().all())
    groups.push_back({{"group", group.name}, {"documents", group.documents}, {"clusters", group.clusters}});
  result.json.update({{"by", settings.grouping.by},
                      {"cluster", units.cluster_field().empty() ? Json() : Json(units.cluster_field())},
                      {"independent", units.in_words()},
                      {"groups", groups},
                      {"blank_documents", units.groups().blank()},
                      {"unbinned_documents", units.groups().unreadable()},
                      {"other_documents", units.groups().others()},
                      {"tested", tested}});
  Json rows = std::move(items);
  const std::vector<const Json*> ranked = most_different_first(rows);
  Json in_order = Json::array();
  for (size_t place = 0; place < rows.size(); ++place) in_order.push_back(ranks ? *ranked[place] : rows[place]);

  const ResultColumns columns = {"item", "count", "difference", "p", "q"};
  const auto shown = static_cast<ptrdiff_t>(ranks ? std::min(kMostRanked, rows.size()) : rows.size());
  result.main_table = {in_order, columns};
  result.parts.push_back({"Groups", left_out_in_words(units.groups()), {groups, {"group", "documents", "clusters"}}});
  result.parts.push_back(
      {ranks ? "The words that differ most surely" : "Items",
       "The difference is a squared distance between mean contexts, and is 0 on average if there is none.",
       {Json(in_order.begin(), in_order.begin() + shown), columns},
       difference_chart(ranked)});
  add_details(result, ranked);
  result.json["items"] = std::move(in_order);
  return result;
}

}  // namespace shardvec

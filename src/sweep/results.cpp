#include "sweep/results.hpp"

#include "core/json.hpp"
#include "files/file.hpp"
#include "text/tables/row.hpp"

namespace shardvec {
namespace {

// By the set's path.
Json scores_of(const Json& run) {
  Json scores = Json::object();
  for (const auto& [kind, measure] : {std::pair("analogies", "accuracy"), std::pair("pairs", "spearman")}) {
    for (const Json& set : run.value(kind, Json::array())) scores[set.at("file").get<std::string>()] = set.at(measure);
  }
  return scores;
}

}  // namespace

ResultTable tabulate_runs(const Json& results, bool for_csv) {
  Json sets = Json::object();
  for (const Json& run : results) sets.update(scores_of(run));

  std::vector<std::string> headings;
  for (const auto& setting : results.front().at("settings").items()) headings.push_back(setting.key());
  headings.emplace_back("state");
  for (const auto& set : sets.items()) {
    headings.push_back(for_csv ? csv_field(set.key()) : Path(set.key()).filename().string());
  }
  headings.insert(headings.end(), {"loss", "train_seconds"});
  if (for_csv) headings.insert(headings.end(), {"words_per_second", "vectors"});

  ResultTable table(headings);
  for (const Json& run : results) {
    std::vector<ResultTable::Cell> row;
    for (const Json& value : run.at("settings")) {
      row.emplace_back(plain_text(value));
    }
    row.emplace_back(run.at("state").get<std::string>());
    const auto add_number = [&](const Json& from, const std::string& key) {
      row.emplace_back(number_or_nan(from.value(key, Json())));
    };
    const Json scores = scores_of(run);
    for (const auto& set : sets.items()) add_number(scores, set.key());
    add_number(run, "loss");
    add_number(run, "train_seconds");
    if (for_csv) {
      add_number(run, "words_per_second");
      row.emplace_back(run.value("vectors", ""));
    }
    table.add(std::move(row));
  }
  return table;
}

}  // namespace shardvec

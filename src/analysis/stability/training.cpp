#include "analysis/stability/training.hpp"

#include <algorithm>

#include "vectors/record.hpp"

namespace shardvec {
namespace {

Result::Part loss_part(std::span<const Json> reports, const std::vector<std::string>& names) {
  Chart chart{{"Epoch", {}, 1}, {"Loss"}, 280, names};
  for (size_t run = 0; run < reports.size(); ++run) {
    if (!reports[run].contains("loss")) continue;
    std::vector<Point> curve;
    for (const Json& loss : reports[run]["loss"]) {
      curve.push_back({static_cast<double>(curve.size() + 1), number_or_nan(loss)});
      chart.dots.push_back({curve.back(), 3, run, fmt::format("{}: {:.4f}", names[run], curve.back().y)});
    }
    chart.lines.push_back({curve, run, 1.5});
  }
  return {
      "Loss", chart.dots.empty() ? "The runs have no record of their training." : "The mean of each epoch.", {}, chart};
}

// The values of a report that a methods section needs, by name.
Json facts_of(const Json& run, const Json& report) {
  Json facts = {{"vectors", run["file"]}, {"words", run["words"]}, {"dimensions", run["dim"]}};
  for (const char* key : {"version", "corpus", "settings", "hardware", "tokens_read", "train_seconds"}) {
    if (!report.contains(key)) continue;
    const Json value = std::string_view(key) == "settings" ? learning_settings(report) : report[key];
    const std::string prefix = std::string_view(key) == "settings" ? "" : std::string(key) + " ";
    if (!value.is_object()) {
      facts[key] = value;
      continue;
    }
    for (const auto& item : value.items()) facts[prefix + item.key()] = item.value();
  }
  return facts;
}

std::string fact_text(const Json& facts, const std::string& name) {
  if (!facts.contains(name) || facts[name].is_null()) return "";
  const Json& value = facts[name];
  if (value.is_number_float()) return fmt::format("{:g}", value.get<double>());
  return plain_text(value);
}

}  // namespace

void describe_runs_training(Result& result, std::span<const Json> reports) {
  result.parts.push_back(loss_part(reports, result.run_names));
  std::vector<Json> facts;
  Json names = Json::object();
  for (const Json& run : result.json["runs"]) names.update(facts.emplace_back(facts_of(run, reports[facts.size()])));
  ResultTable common(std::vector<std::string>{"setting", "in every run"});
  std::vector<std::string> differing;
  for (const auto& item : names.items()) {
    const std::string first = fact_text(facts.front(), item.key());
    if (std::ranges::any_of(facts, [&](const Json& other) { return fact_text(other, item.key()) != first; })) {
      differing.push_back(item.key());
    } else if (!first.empty()) {
      common.add({item.key(), first});
    }
  }
  ResultTable each(differing);
  for (const Json& run : facts) {
    std::vector<ResultTable::Cell> row;
    for (const std::string& name : differing) row.emplace_back(fact_text(run, name));
    each.add(std::move(row));
  }
  result.parts.push_back({"Settings that differ", "", each, {}, false});
  result.parts.push_back({"Settings in common", "", common, {}, false});
}

}  // namespace shardvec

#include "report/spread.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace shardvec {
namespace {

std::vector<double> known_values(const Figure& figure) {
  std::vector<double> known = figure.values;
  std::erase_if(known, [](double value) { return std::isnan(value); });
  return known;
}

}  // namespace

const std::vector<std::string>& spread_kind_names() {
  static const std::vector<std::string> names = {"seeds", "bootstrap", "settings", "corpora", "unknown"};
  return names;
}

double Figure::mean() const {
  const std::vector<double> known = known_values(*this);
  if (known.empty()) return std::nan("");
  return std::clamp(std::accumulate(known.begin(), known.end(), 0.0) / static_cast<double>(known.size()), lowest,
                    highest);
}

Summary Spread::summary(const Figure& figure) const {
  const std::vector<double> known = known_values(figure);
  Summary result = summarize(known);
  const double widening = kind == SpreadKind::bootstrap ? std::sqrt(known.size()) : 1;
  const double margin = (result.high - result.mean) * widening;
  result.mean = figure.mean();
  result.low = std::clamp(result.mean - margin, figure.lowest, figure.highest);
  result.high = std::clamp(result.mean + margin, figure.lowest, figure.highest);
  return result;
}

void Spread::put(Json& object, const std::string& key, const Figure& figure) const {
  object[key] = figure.mean();
  Json& spread = object[key + "_spread"];
  if (runs < 2) return;
  const Summary found = summary(figure);
  spread["kind"] = spread_kind_names()[static_cast<size_t>(kind)];
  spread["sd"] = found.deviation;
  spread["interval"] = std::vector{found.low, found.high};
  spread["range"] = std::vector{found.least, found.most};
  spread["values"] = figure.values;
}

Summary figure_in(const Json& object, const std::string& key) {
  const double mean = number_or_nan(object.at(key));
  const Json& spread = object.at(key + "_spread");
  if (spread.is_null()) return {mean, std::nan(""), std::nan(""), std::nan(""), mean, mean};
  return {mean, spread["sd"], spread["interval"][0], spread["interval"][1], spread["range"][0], spread["range"][1]};
}

ResultColumns Spread::columns(ResultColumns before, const std::string& key, const ResultColumns& after) const {
  const std::string in = key + "_spread/";
  before.emplace_back(key, key);
  if (runs > 1)
    before.insert(
        before.end(),
        {{"sd", in + "sd"}, {"low", in + "interval/0"}, {"high", in + "interval/1"}, {"spread", in + "kind"}});
  before.insert(before.end(), after.begin(), after.end());
  return before;
}

std::string Spread::in_words(const Figure& figure, int decimals) const {
  const Summary found = summary(figure);
  const std::string mean = fmt::format("{:.{}f}", found.mean, decimals);
  if (runs < 2) return mean;
  return fmt::format("{} (range {:.{}f} to {:.{}f} over {})", mean, found.least, decimals, found.most, decimals,
                     runs_in_words());
}

std::string Spread::runs_in_words() const {
  constexpr std::array kPlurals = {"seeds", "bootstrap samples", "runs with differing settings",
                                   "runs on differing corpora", "runs"};
  return runs < 2 ? "one run" : fmt::format("{} {}", runs, kPlurals[static_cast<size_t>(kind)]);
}

std::string Spread::explanation() const {
  if (runs < 2) return "These figures are from one run. Give several to see how far they depend on it.";
  constexpr std::array kMeanings = {
      "That is the noise of training alone, and understates the uncertainty that comes from the corpus.",
      "That covers the choice of documents as well as the noise of training.",
      "That mixes the effect of the settings with the noise of training.",
      "That mixes the differences between the corpora with the noise of training.",
      "No record says how the runs differ; the setting `spread` can."};
  return fmt::format("Each figure is a mean over {}, with its sd and a 95% interval {}. {}", runs_in_words(),
                     kind == SpreadKind::bootstrap ? "from that sd" : "for the mean",
                     kMeanings[static_cast<size_t>(kind)]);
}

}  // namespace shardvec

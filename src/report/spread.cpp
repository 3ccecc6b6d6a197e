#include "report/spread.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace shardvec {
namespace {

std::vector<double> known_values(std::span<const double> values) {
  std::vector<double> known(values.begin(), values.end());
  std::erase_if(known, [](double value) { return std::isnan(value); });
  return known;
}

}  // namespace

const std::vector<std::string>& spread_kind_names() {
  static const std::vector<std::string> names = {"seeds", "bootstrap", "settings", "corpora", "unknown"};
  return names;
}

double Figure::mean() const { return std::clamp(summarize(known_values(values)).mean, lowest, highest); }

Json Spread::name() const {
  if (runs < 2) return nullptr;
  return has_intervals() ? "resamples" : spread_kind_names()[static_cast<size_t>(kind)];
}

// A half differs from the whole by about as much as the whole differs from other corpora of its size, so the halves' sd
// is the whole's standard error. Their mean is that of a smaller corpus, and is not used.
Stated Spread::state(const Figure& figure) const {
  const std::span<const double> values(figure.values);
  const std::vector<double> known = known_values(values.subspan(has_intervals() ? 1 : 0));
  const auto [mean, deviation, least, most] = summarize(known);
  const double centre = has_intervals() ? values.front() : figure.mean();
  const bool holds =
      has_intervals() ? are_enough(known.size(), runs - 1) : kind == SpreadKind::bootstrap && known.size() > 1;
  const double shift = figure.is_standardized ? (mean - centre) / std::numbers::sqrt2 : 0;
  const double margin = holds ? student_95(known.size() - 1) * std::hypot(deviation, shift) : std::nan("");
  const auto bounded = [&](double value) { return std::clamp(value, figure.lowest, figure.highest); };
  return {centre,
          has_intervals() && !holds ? margin : deviation,
          bounded(centre - margin),
          bounded(centre + margin),
          least,
          most,
          known.size()};
}

void Spread::put(Json& object, const std::string& key, const Figure& figure) const {
  const Stated found = state(figure);
  object[key] = found.centre;
  Json& spread = object[key + "_spread"];
  if (runs < 2) return;
  spread = {{"kind", name()},
            {"sd", found.deviation},
            {"interval", std::isnan(found.low) ? Json() : Json::array({found.low, found.high})},
            {"range", {found.least, found.most}},
            {"runs", found.known},
            {"values", std::vector(figure.values.begin() + (has_intervals() ? 1 : 0), figure.values.end())}};
}

Stated figure_in(const Json& object, const std::string& key) {
  const double centre = number_or_nan(object.at(key));
  const double none = std::nan("");
  const Json& spread = object.at(key + "_spread");
  if (spread.is_null()) return {centre, none, none, none, none, none, 1};
  const Json interval = spread["interval"].is_null() ? Json::array({none, none}) : spread["interval"];
  return {centre, spread["sd"], interval[0], interval[1], spread["range"][0], spread["range"][1], spread["runs"]};
}

ResultColumns Spread::columns(ResultColumns before, const std::string& key, const ResultColumns& after) const {
  const std::string in = key + "_spread/";
  before.emplace_back(key, key);
  if (has_intervals()) {
    before.insert(
        before.end(),
        {{"sd", in + "sd"}, {"low", in + "interval/0"}, {"high", in + "interval/1"}, {"resamples", in + "runs"}});
  } else if (runs > 1 && kind == SpreadKind::bootstrap) {
    before.insert(
        before.end(),
        {{"sd", in + "sd"}, {"low", in + "interval/0"}, {"high", in + "interval/1"}, {"spread", in + "kind"}});
  } else if (runs > 1) {
    before.insert(before.end(),
                  {{"sd", in + "sd"}, {"min", in + "range/0"}, {"max", in + "range/1"}, {"spread", in + "kind"}});
  }
  before.insert(before.end(), after.begin(), after.end());
  return before;
}

std::string Spread::in_words(const Figure& figure, int decimals) const {
  const Stated found = state(figure);
  const std::string centre = fmt::format("{:.{}f}", found.centre, decimals);
  if (runs < 2) return centre;
  const auto ends = [&](double from, double to) {
    return fmt::format("{:.{}f} to {:.{}f}", from, decimals, to, decimals);
  };
  if (!has_intervals())
    return fmt::format("{} (range {} over {})", centre, ends(found.least, found.most), runs_in_words());
  return centre + (std::isnan(found.low) ? " (too few resamples have it for an interval)"
                                         : " (95% interval " + ends(found.low, found.high) + ")");
}

std::string Spread::runs_in_words() const {
  constexpr std::array kPlurals = {"seeds", "bootstrap samples", "runs with differing settings",
                                   "runs on differing corpora", "runs"};
  if (has_intervals()) return fmt::format("{} random halves of the corpus", runs - 1);
  return runs < 2 ? "one run" : fmt::format("{} {}", runs, kPlurals[static_cast<size_t>(kind)]);
}

std::string Spread::explanation() const {
  if (has_intervals()) {
    return fmt::format(
        "Each figure is the whole corpus's. Its sd over {} gives the 95% interval, which covers the choice of "
        "documents "
        "and the noise of training. A figure that over a tenth of the resamples lack has none.",
        runs_in_words());
  }
  constexpr std::string_view kRemedy = "For a 95% interval, give one model that was trained with ⟦resamples⟧ 10.";
  if (runs < 2) return fmt::format("These figures are from one run. {}", kRemedy);
  constexpr std::array kMeanings = {
      "That is training noise alone, and understates the uncertainty that comes from the corpus.",
      "Repeated documents bias that mean, so low to high, which is t times the sd each way, is only a rough band.",
      "That mixes the effect of the settings with training noise.",
      "That mixes the differences between the corpora with training noise.",
      "No record says how the runs differ; ⟦spread⟧ can."};
  return fmt::format("Each figure is a mean over {}, with its sd and range. {} {}", runs_in_words(),
                     kMeanings[static_cast<size_t>(kind)], kRemedy);
}

Method Spread::described(Method method) const {
  if (runs < 2) return method;
  if (!has_intervals()) return method.add(fmt::format("Figures were averaged over {}.", runs_in_words()));
  return method.add(
      fmt::format("A figure's 95% interval was its value on the whole corpus, plus or minus Student's t "
                  "times its standard deviation over {}.",
                  runs_in_words()));
}

}  // namespace shardvec

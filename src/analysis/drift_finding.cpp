#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "analysis/drift.hpp"
#include "analysis/finding_charts.hpp"
#include "analysis/page.hpp"
#include "core/text.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

// As many as there are colours.
constexpr size_t kMostPathsCharted = 7;

class DriftViews {
 public:
  DriftViews(const Drift& drift, std::span<const Period> periods, const DriftSettings& settings)
      : drift_(drift),
        settings_(settings),
        spread_{drift.kind, 1},
        charted_(std::span(drift.paths).first(std::min(kMostPathsCharted, drift.paths.size()))) {
    for (const Period& period : periods) {
      names_.push_back(period.name);
      spread_.runs = std::max(spread_.runs, period.runs.series.count);
    }
  }

  const Spread& spread() const { return spread_; }

  Method method() const {
    return {fmt::format(
        "The vectors of {} periods ({}) were aligned by orthogonal Procrustes ({}) on the {} frequent words that they "
        "share. A word's change was its largest cosine distance between two periods{}. Its logarithm was standardised "
        "against the words nearest in frequency, and words with a one-sided p below {} were flagged.",
        names_.size(), fmt::join(names_, ", "), cite("hamilton2016"), format_count(drift_.words.size()),
        spread_.runs > 1
            ? fmt::format(", divided by its distance between runs of one period (up to {})", spread_.runs_in_words())
            : "",
        settings_.level)};
  }

  ResultTable change_table() const {
    return ResultTable(spread_.headings({"word", "rank", "from", "to", "z", "p", "flagged", "noise"}, "change"));
  }

  void add_change(ResultTable& table, const WordChange& word) const {
    table.add(spread_.cells({word.word, uint64_t{word.rank}, names_[word.from], names_[word.to], word.z, word.p,
                             word.p < settings_.level ? "yes" : "no", word.noise},
                            word.change));
  }

  Json change_json(const WordChange& word) const {
    Json json = {{"word", word.word}, {"rank", word.rank}, {"from", names_[word.from]}, {"to", names_[word.to]}};
    spread_.put(json, "change", word.change);
    json["noise"] = word.noise;
    json["z"] = word.z;
    json["p"] = word.p;
    json["flagged"] = word.p < settings_.level;
    return json;
  }

  ResultTable tabulate_paths(Json& paths) const {
    std::vector<std::string> headings = spread_.headings({"word", "period"}, "distance");
    headings.emplace_back("neighbours");
    ResultTable table(headings);
    for (const WordPath& path : drift_.paths) {
      Json json = {{"word", path.word}, {"test", path.change ? change_json(drift_.words[*path.change]) : Json()}};
      for (size_t period = 0; period < names_.size(); ++period) {
        const WordPath::Step& step = path.steps[period];
        Json entry = {
            {"period", names_[period]}, {"x", step.place.x}, {"y", step.place.y}, {"neighbours", Json::array()}};
        spread_.put(entry, "distance", step.distance);
        std::vector<std::string_view> neighbours;
        for (const auto& [word, runs, cosine] : step.neighbours) {
          entry["neighbours"].push_back({{"word", word}, {"runs", runs}, {"cosine", cosine}});
          neighbours.push_back(word);
        }
        std::vector<ResultTable::Cell> cells = spread_.cells({path.word, names_[period]}, step.distance);
        cells.emplace_back(fmt::format("{}", fmt::join(neighbours, ", ")));
        table.add(std::move(cells));
        json["periods"].push_back(std::move(entry));
      }
      paths.push_back(std::move(json));
    }
    return table;
  }

  std::string distance_chart() const {
    std::vector<double> extent = {0};
    std::vector<std::string> words;
    for (const WordPath& path : charted_) {
      words.push_back(path.word);
      for (const WordPath::Step& step : path.steps)
        extent.insert(extent.end(), {step.distance.mean(), spread_.summary(step.distance).high});
    }
    Chart chart(Axis::of_categories(names_, "Period"), Axis::covering(extent, "Distance from the first period"), 360);
    for (size_t word = 0; word < charted_.size(); ++word) {
      // Side by side, so that the bars do not hide each other.
      const double shift = 0.02 * (static_cast<double>(word) - static_cast<double>(charted_.size() - 1) / 2);
      std::vector<MapPoint> points;
      for (const WordPath::Step& step : charted_[word].steps) {
        const Summary summary = spread_.summary(step.distance);
        const double x = static_cast<double>(points.size()) + shift;
        chart.line(std::vector<MapPoint>{{x, summary.low}, {x, summary.high}}, word, 1);
        chart.dot(points.emplace_back(MapPoint{x, summary.mean}), 3, word,
                  fmt::format("{}: {:.4f}", words[word], summary.mean));
      }
      chart.line(points, word, 1.5);
    }
    return page_legend(words) + chart.svg("Each word's distance from the first period");
  }

  std::string path_map() const {
    std::vector<MapPoint> all;
    for (const WordPath& path : charted_) {
      for (const WordPath::Step& step : path.steps) all.push_back(step.place);
    }
    Chart chart = chart_around(all, "First component", "Second component", 520);
    const size_t periods = names_.size();
    const auto caption = [&](size_t i) { return excerpt(charted_[i / periods].word) + ' ' + names_[i % periods]; };
    for (size_t word = 0; word < charted_.size(); ++word)
      chart.line(std::span(all).subspan(word * periods, periods), word, 1.5);
    for (size_t i = 0; i < all.size(); ++i)
      chart.dot(all[i], i % periods == periods - 1 ? 4.5 : 2.5, i / periods, caption(i));
    for (size_t i = 0; i < all.size(); ++i) {
      if (std::isfinite(all[i].x) && (i % periods == 0 || i % periods == periods - 1)) chart.label(all[i], caption(i));
    }
    return chart.svg("The words' paths in a plane");
  }

 private:
  const Drift& drift_;
  const DriftSettings& settings_;
  Spread spread_;
  std::span<const WordPath> charted_;
  std::vector<std::string> names_;
};

}  // namespace

Finding drift_finding(const Drift& drift, std::span<const Period> periods, const DriftSettings& settings) {
  const DriftViews views(drift, periods, settings);
  Finding finding("drift", "Change over time", views.method(), run_names(periods), views.spread());
  for (const Period& period : periods)
    finding.json["periods"].push_back({{"name", period.name}, {"runs", period.runs.names}});

  const size_t flagged =
      std::ranges::count_if(drift.words, [&](const WordChange& word) { return word.p < settings.level; });
  finding.json["level"] = settings.level;
  finding.json["tested"] = drift.words.size();
  finding.json["flagged"] = flagged;
  finding.headline = fmt::format(
      "{} of {} words changed more than is usual for their frequency, at p < {}. About {:.0f} would by chance.",
      format_count(flagged), format_count(drift.words.size()), settings.level,
      settings.level * static_cast<double>(drift.words.size()));

  ResultTable followed = finding.main_table = finding.item_table = views.change_table();
  for (size_t i = 0; i < drift.words.size(); ++i) {
    views.add_change(finding.item_table, drift.words[i]);
    if (i >= settings.top) continue;
    views.add_change(finding.main_table, drift.words[i]);
    finding.json["words"].push_back(views.change_json(drift.words[i]));
  }
  for (const WordPath& path : drift.paths) {
    if (path.change) views.add_change(followed, drift.words[*path.change]);
  }
  const std::string columns =
      "Change is 1 - cosine between the two periods, and noise the same between runs of one period. z sets their ratio "
      "against that of words of like frequency.";
  finding.parts.push_back(
      {"Paths",
       fmt::format("In the first period, the distance is that between its own runs. The charts show up to {} words.",
                   kMostPathsCharted),
       views.distance_chart(), views.tabulate_paths(finding.json["paths"])});
  finding.parts.push_back({"Map of paths",
                           "The first two principal components. A plane shows only part of each distance.",
                           views.path_map()});
  if (!settings.words.empty()) finding.parts.push_back({"Followed words", columns, "", followed});
  finding.parts.push_back({"Words that changed most", columns, "", finding.main_table});
  return finding;
}

}  // namespace shardvec

#include "job/curve.hpp"

#include <algorithm>
#include <numeric>

#include "analysis/stability/neighbours.hpp"
#include "core/text.hpp"
#include "job/samples.hpp"
#include "job/train_files.hpp"
#include "job/training_run.hpp"

namespace shardvec {
namespace {

constexpr std::array<uint32_t, 3> kDivisions = {8, 4, 2};

// As if it were the whole corpus: with its own words, counts and preset. Adds its tokens to `tokens`.
WordSpace train_part(const Pack& pack, const CorpusPart& part, const CurveSettings& settings, const Options& options,
                     const JobHooks& hooks, uint64_t& tokens) {
  const Lexicon all = choose_words(pack, {});
  const std::vector<uint64_t> counts = count_words_read({pack, all, {.part = part}}, settings.train.text.threads);
  const uint64_t own_tokens = std::reduce(counts.begin(), counts.end());
  tokens += own_tokens;
  TrainRequest request = settings.train.checked_request(options, 1, own_tokens, hooks);
  request.model.part = part;
  request.model.seed = Random(request.model.seed, part.of, part.index).next();
  std::vector<uint32_t> rows(counts.size());
  std::iota(rows.begin(), rows.end(), 0U);
  std::erase_if(rows, [&](uint32_t row) { return counts[row] < std::max<uint64_t>(request.model.min_count, 1); });
  std::ranges::sort(rows, {}, [&](uint32_t row) { return std::pair(~counts[row], row); });
  rows.resize(std::min<uint64_t>(rows.size(), request.model.max_vocab.value_or(kMaxWords)));
  Vocabulary& words = request.fixed_words.emplace();
  for (const uint32_t row : rows) words.add(all.words.word(row), counts[row]);

  const std::string name = fmt::format("part {} of {}", part.index + 1, part.of);
  hooks.say(Level::info, "{}: {} tokens, {} words, {} epochs", name, format_count(own_tokens),
            format_count(words.size()), request.model.epochs);
  const JobHooks warned = {{hooks.progress, [&](Level level, std::string_view text) {
                              if (level == Level::warning) hooks.say(level, "{}: {}", name, text);
                            }}};
  TrainingJob job(pack, request, warned);
  return WordSpace(run_training(job, Json::object()), name).with_unit_rows(request.run.threads);
}

Chart curve_chart(const Json& sizes, const ResultColumns& series) {
  Chart chart{{"Tokens in each part"}, {"Agreement, and scores"}, 360};
  for (const Json& size : sizes) chart.x.categories.push_back(format_count(size["tokens"]));
  for (const auto& [name, path] : series) {
    std::vector<Point> line;
    for (const Json& size : sizes) {
      line.push_back({static_cast<double>(line.size()), size.at(Json::json_pointer('/' + path))});
      chart.dots.push_back({line.back(), 3, chart.legend.size(), fmt::format("{}: {:.3f}", name, line.back().y)});
    }
    chart.lines.push_back({line, chart.legend.size(), 1.5});
    chart.legend.push_back(name);
  }
  return chart;
}

}  // namespace

Result measure_curve(std::span<const std::string> inputs, CurveSettings& settings, const Options& options,
                     const JobHooks& hooks) {
  const TrainRequest request = settings.train.checked_request(options);
  const unsigned threads = settings.train.text.threads = request.run.threads;
  settings_in_effect(inputs, options);
  const Benchmarks benchmarks(settings.scores, hooks);
  const std::unique_ptr<const Pack> pack = chosen_documents(inputs, settings.train, hooks);
  const Stretches stretches = stretches_for(*pack, kDivisions.front());
  Json sizes;
  ResultColumns series;
  for (const uint32_t parts : kDivisions) {
    RunComparison comparison(settings.among, {});
    std::vector<Json> scores;
    uint64_t tokens = 0;
    for (const uint32_t index : {0U, 1U}) {
      const WordSpace run = train_part(*pack, {request.model.seed, index, parts}, settings, options, hooks, tokens);
      comparison.add(run);
      scores.push_back(benchmarks.score(run, threads, hooks));
    }
    Json size = {{"parts", parts}, {"tokens", tokens / 2}, {"scores", Json::array()}};
    size.update(comparison.measure(settings.top, settings.limit, threads, hooks.progress));
    size.erase("words");
    series = {"overlap"};
    for (const auto& [kind, measure] : std::span(kScoreMeasures).first(2)) {
      for (size_t set = 0; set < scores[0][kind].size(); ++set) {
        const std::string file = scores[0][kind][set]["file"];
        series.emplace_back(Path(file).filename().string(), fmt::format("scores/{}/score", size["scores"].size()));
        size["scores"].push_back({{"set", file},
                                  {"measure", measure},
                                  {"score", score_figure(scores, kind, set, measure).mean()},
                                  {"coverage", score_figure(scores, kind, set, "coverage").mean()}});
      }
    }
    sizes.push_back(std::move(size));
  }

  const auto percent = [&](size_t size) { return 100 * sizes[size]["overlap"].get<double>(); };
  const std::string found = fmt::format(
      "Models of disjoint eighths, quarters and halves of the corpus's {} shared {:.0f}%, {:.0f}% and {:.0f}% of a "
      "word's {} nearest neighbours.",
      stretches.in_words(), percent(0), percent(1), percent(2), settings.top);
  Result result("curve", "Agreement against corpus size", {}, {{found}});
  result.headline = found;
  series.insert(series.begin(), {"parts", "tokens"});
  result.main_table = {sizes, series};
  result.parts.push_back(
      {"By size",
       "Scores are the mean of the two parts'. While the lines still rise, more text would change your results.",
       result.main_table, curve_chart(sizes, {series.begin() + 2, series.end()})});
  result.json["sizes"] = std::move(sizes);
  return result;
}

}  // namespace shardvec

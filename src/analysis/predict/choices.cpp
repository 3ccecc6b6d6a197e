#include "analysis/predict/choices.hpp"

#include <cmath>

#include "analysis/predict/choice_study.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace shardvec {
namespace {

// What the model scores, and then what guessing would.
enum ChoiceMeasure : uint8_t { kAccuracy, kLogLoss, kChance, kChanceLogLoss, kMeasures };
constexpr std::array kMeasureNames = {"accuracy", "log_loss", "chance", "chance_log_loss"};

// The file's table, or else the one given.
TrialTable trials_from(const std::string& path, TrialTable table, const ChoiceSettings& settings, bool are_new,
                       const Hooks& hooks) {
  TrialColumns columns = settings.columns;
  if (!path.empty()) {
    if (columns.option.size() < 2)
      fail<UsageError>("a trial has two options or more; name each one's column with ⟦option⟧");
    if (are_new) columns.chosen.clear();
    if (!are_new && columns.chosen.empty())
      fail<UsageError>("⟦chosen⟧ is missing: the column that says which option was chosen");
    return read_trials(path, columns, are_new ? Cells() : settings.common.rows.where,
                       settings.common.vectors.runs.lists.encoding, hooks);
  }
  if (!are_new && (table.options.size() < 2 || table.size() == 0))
    fail<UsageError>("there are no trials; give two columns of options or more, or name a file in ⟦choices⟧");
  const auto fits = [&](const Cells& cells) { return cells.size() == table.size(); };
  if (!std::ranges::all_of(table.options, fits, &TrialTable::Column::cells) || !(are_new || fits(table.chosen)) ||
      !(table.subjects.empty() || fits(table.subjects)))
    fail<UsageError>("{}: the columns differ in length; give each a cell for every trial", table.name);
  return table;
}

// Every ChoiceMeasure of each test in turn.
RunScores score_choices(const ChoiceStudy& study, const Matrix& rows, const PredictSettings& settings,
                        const Hooks& hooks) {
  RunScores scores;
  for (const auto& [unseen, name] : kChoiceTests) {
    std::array<std::vector<double>, kMeasures> parts;
    SampleUnits by_subject;
    SampleUnits by_item;
    for (const auto& [index, accuracy, log_loss] :
         test_logit(rows, study.trials, study.subjects.size(), unseen, settings.folds, settings.seed,
                    settings.vectors.runs.threads, hooks.progress)) {
      const Trial& trial = study.trials[index];
      by_subject.push_back({parts[0].size(), trial.subject});
      for (const uint32_t item : trial.options) by_item.push_back({parts[0].size(), item});
      parts[kAccuracy].push_back(accuracy);
      parts[kLogLoss].push_back(log_loss);
      parts[kChance].push_back(1 / static_cast<double>(trial.options.size()));
      parts[kChanceLogLoss].push_back(std::log(trial.options.size()));
    }
    std::vector<SampleUnits> groupings;
    if (!study.subjects.empty()) groupings.push_back(by_subject);
    if (unseen == Unseen::items) groupings.push_back(by_item);
    for (size_t measure = 0; measure < kMeasures; ++measure)
      scores.push_back(
          {name, kMeasureNames[measure], parts[measure], measure < kChance ? groupings : std::vector<SampleUnits>()});
  }
  return scores;
}

Json test_json(size_t test, std::span<const RunScores> runs, bool has_subjects, const Spread& spread) {
  const RunScores means = mean_scores(spread.has_intervals() ? runs.first(1) : runs);
  const std::span<const Score> own(&means[test * kMeasures], kMeasures);
  Json json = {{"test", own[0].target}, {"trials", own[0].parts.size()}};
  for (const size_t measure : {kChance, kChanceLogLoss})
    json[own[measure].measure] = summarize(own[measure].parts).mean;
  for (const size_t measure : {kAccuracy, kLogLoss}) {
    Figure figure = measure == kAccuracy ? Figure::within(0, 1) : Figure{{}, 0};
    for (const RunScores& run : runs) figure.add(summarize(run[test * kMeasures + measure].parts).mean);
    spread.put(json, own[measure].measure, figure);
    const auto [low, high] = mean_interval(own[measure].parts, own[measure].groupings);
    json[own[measure].measure + "_interval"] = {std::max(low, figure.lowest), std::min(high, figure.highest)};
  }
  constexpr std::array kUnits = {"trials", "subjects", "items", "items and subjects"};
  json["over"] = kUnits[2 * test + (has_subjects ? 1 : 0)];
  return json;
}

// What the models of all the trials give in each run. An item that no trial offered needs the more cautious model.
class FittedChoices {
 public:
  FittedChoices(const ChoiceStudy& study, const TrialTable& table)
      : study_(&study), table_(&table), offered_(study.items.size()), utilities_(study.items.size()) {
    for (const Trial& trial : study.trials) {
      for (const uint32_t item : trial.options) ++offered_[item];
    }
    for (size_t row = 0; row < table.size(); ++row) {
      trials_.push_back(study.trial_in(table, row));
      probabilities_.emplace_back(trials_.back().options.size(), Figure::within(0, 1));
    }
  }

  void add_run(const Matrix& all, const Matrix& rows, uint64_t seed) {
    std::vector<LogitModel> models;
    for (const auto& [unseen, name] : kChoiceTests) {
      models.push_back(fit_logit(rows, study_->trials, study_->subjects.size(), unseen, seed));
      if (penalties.size() < models.size()) penalties.push_back(models.back().penalties);
    }
    const auto is_known = [&](size_t item) { return has_vector(all.row(study_->items[item])); };
    std::vector<float> centre(rows.dim());
    const auto tried = static_cast<float>(items_offered());
    for (size_t item = 0; item < rows.rows(); ++item)
      add_scaled(centre, rows.row(item).data(), is_new(item) ? 0 : 1 / tried);
    for (size_t item = 0; item < rows.rows(); ++item) {
      const LogitModel& model = models[is_new(item) ? 1 : 0];
      utilities_[item].add(is_known(item) ? model.utility(rows.row(item)) - model.utility(centre) : std::nan(""));
    }
    for (size_t row = 0; row < trials_.size(); ++row) {
      const Trial& trial = trials_[row];
      if (trial.options.empty()) continue;
      const std::vector<double> logs = models[has_new_item(trial) ? 1 : 0].log_probabilities(rows, trial);
      for (size_t i = 0; i < logs.size(); ++i)
        probabilities_[row][i].add(std::ranges::all_of(trial.options, is_known) ? std::exp(logs[i]) : std::nan(""));
    }
  }

  size_t items_offered() const { return offered_.size() - std::ranges::count(offered_, 0); }

  Json utilities(const Spread& spread) const {
    Json rows;
    for (size_t item = 0; item < offered_.size(); ++item) {
      Json& row = rows.emplace_back(study_->shared.evidence[study_->items[item]].json());
      row["trials"] = offered_[item];
      spread.put(row, "utility", utilities_[item]);
    }
    return rows;
  }

  // A row for each option of each new trial.
  Json predictions(const Spread& spread) const {
    const Figure none{std::vector(spread.runs, std::nan(""))};
    Json rows = Json::array();
    for (size_t trial = 0; trial < trials_.size(); ++trial) {
      size_t next = 0;
      for (const auto& [heading, cells] : table_->options) {
        if (cells[trial].empty()) continue;
        rows.push_back({{"trial", trial + 1},
                        {"option", heading},
                        {"item", cells[trial]},
                        {"new_items", has_new_item(trials_[trial])},
                        {"known_subject", trials_[trial].subject != kNoSubject}});
        spread.put(rows.back(), "probability", probabilities_[trial].empty() ? none : probabilities_[trial][next++]);
      }
    }
    return rows;
  }

  std::vector<LogitPenalties> penalties;  // for each test, in the first run

 private:
  bool is_new(size_t item) const { return offered_[item] == 0; }
  bool has_new_item(const Trial& trial) const {
    return std::ranges::any_of(trial.options, [&](uint32_t item) { return is_new(item); });
  }

  const ChoiceStudy* study_;
  const TrialTable* table_;
  std::vector<size_t> offered_;
  std::vector<Figure> utilities_;
  std::vector<Trial> trials_;
  std::vector<std::vector<Figure>> probabilities_;
};

Method choice_method(const ChoiceStudy& study, const PredictSettings& settings) {
  return item_method(settings.vectors)
      .add(fmt::format("Choices were predicted from these vectors by a conditional logit ({}) with a ridge penalty and "
                       "no term for position{}.",
                       cite("mcfadden1974"),
                       study.subjects.empty() ? "" : ", and each subject's weights were shrunk towards the group's"))
      .add(fmt::format(
          "It was tested on new trials by {}-fold cross-validation, and on new items by holding out a third of the "
          "items at a time and scoring trials that offered only those; penalties were chosen in the same way inside "
          "each training set.",
          std::min<size_t>(settings.folds, study.trials.size())));
}

std::string test_in_words(const Json& test, std::string_view what) {
  if (test["trials"] == 0)
    return fmt::format("\n{}: no test, since no trial is left to learn from once they are held out.", what);
  const double low = number_or_nan(test["accuracy_interval"][0]);
  const std::string interval = fmt::format("; 95% interval over {} {:.3f} to {:.3f}", plain_text(test["over"]), low,
                                           number_or_nan(test["accuracy_interval"][1]));
  return fmt::format("\n{}: accuracy {:.3f} (chance {:.3f}{}).", what, number_or_nan(test["accuracy"]),
                     number_or_nan(test["chance"]), std::isnan(low) ? "" : interval);
}

void show_choices(Result& result, const Json& choices, const Spread& spread) {
  result.headline = fmt::format("{} trials among {} items. Only new items test the vectors.",
                                format_count(choices["trials"]), format_count(choices["items"])) +
                    test_in_words(choices["new_trials"], "New trials") +
                    test_in_words(choices["new_items"], "New items");
  const Json tests = Json::array({choices["new_trials"], choices["new_items"]});
  const auto scores = [&](const std::string& measure, const char* chance) {
    const ResultColumns after = {
        chance, {"sample_low", measure + "_interval/0"}, {"sample_high", measure + "_interval/1"}, "over"};
    return ResultTable(tests, spread.columns({"test", "trials"}, measure, after));
  };
  constexpr const char* kNote =
      "sample_low and sample_high are the 95% interval for another sample of what `over` names.";
  result.item_table = {choices["utilities"], spread.columns({"item", "source", "count", "trials"}, "utility")};
  result.parts = {
      {"Accuracy", kNote, scores("accuracy", "chance")},
      {"Log loss", "In nats a trial; lower is better.", scores("log_loss", "chance_log_loss")},
      {"Utilities", "The group's, in log odds against the mean item. Rare items are orange.", result.item_table,
       interval_chart(choices["utilities"], "utility", "Utility", rarity_colour), false}};
  ResultColumns both = {"test", "trials", "over", "chance", "chance_log_loss"};
  for (const std::string measure : {"accuracy", "log_loss"}) {
    both.insert(both.end(), {{measure, measure},
                             {measure + "_sample_low", measure + "_interval/0"},
                             {measure + "_sample_high", measure + "_interval/1"}});
  }
  result.main_table = {tests, both};
  if (choices["predictions"].empty()) return;
  result.main_table = {choices["predictions"],
                       spread.columns({"trial", "option", "item", "new_items", "known_subject"}, "probability")};
  result.parts.push_back({"Probabilities", "By a model fitted to all the trials.", result.main_table});
}

}  // namespace

Result predict_choices(const Runs& runs, const ChoiceSettings& settings, TrialTable table, TrialTable new_trials,
                       const Hooks& hooks) {
  table = trials_from(settings.choices, std::move(table), settings, false, hooks);
  new_trials = trials_from(settings.trials, std::move(new_trials), settings, true, hooks);
  const ChoiceStudy study(std::array{NamedRuns{"", runs}}, settings.common, table, new_trials, Resamples::visited,
                          hooks);
  FittedChoices fitted(study, new_trials);
  std::vector<RunScores> scores;
  for (const Matrix& all : study.shared.rows[0]) {
    const Matrix rows = study.rows_of(all);
    scores.push_back(score_choices(study, rows, settings.common, hooks));
    fitted.add_run(all, rows, settings.common.seed);
  }
  const Spread spread = runs.spread();
  Json choices = {{"trials", study.trials.size()},
                  {"chance", summarize(scores[0][kChance].parts).mean},
                  {"chance_log_loss", summarize(scores[0][kChanceLogLoss].parts).mean},
                  {"items", fitted.items_offered()},
                  {"subjects", study.subjects.size()},
                  {"left_out", study.left_out}};
  for (size_t test = 0; test < kChoiceTests.size(); ++test) {
    const LogitPenalties& penalties = fitted.penalties[test];
    Json& json = choices[kChoiceTests[test].second] = test_json(test, scores, !study.subjects.empty(), spread);
    json.update({{"penalty", penalties.group},
                 {"subject_penalty", penalties.has_subjects() ? Json(penalties.subject) : Json()}});
  }
  choices.update({{"utilities", fitted.utilities(spread)}, {"predictions", fitted.predictions(spread)}});
  Method method = choice_method(study, settings.common);
  method.add(fmt::format(
      "The 95% intervals of the scores were over {} for new trials and over {} for new items, at twice the variance.",
      plain_text(choices["new_trials"]["over"]), plain_text(choices["new_items"]["over"])));
  Result result("predict", "Predicted choices", runs, method, spread);
  show_choices(result, choices, spread);
  result.json["choices"] = std::move(choices);
  return result;
}

Result compare_on_choices(std::span<const NamedRuns> models, const ChoiceSettings& settings, TrialTable table,
                          const Hooks& hooks) {
  require_rivals(models);
  if (!settings.trials.empty()) fail<UsageError>("⟦trials⟧ is for one model; leave it out of a comparison");
  table = trials_from(settings.choices, std::move(table), settings, false, hooks);
  const ChoiceStudy study(models, settings.common, table, {}, Resamples::skipped, hooks);
  Result result =
      side_by_side(models, study.shared, choice_method(study, settings.common),
                   format_count(study.trials.size()) + " trials", [&](const Matrix& all) {
                     RunScores scores = score_choices(study, study.rows_of(all), settings.common, hooks);
                     std::erase_if(scores, [](const Score& score) { return score.measure.starts_with("chance"); });
                     return scores;
                   });
  result.json["left_out"] = study.left_out;
  return result;
}

}  // namespace shardvec

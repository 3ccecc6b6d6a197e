#include "analysis/predict/choice_study.hpp"

#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

constexpr size_t kFewestTrials = 10;

enum Fault : uint8_t { kNoChoice, kStrayChoice, kBlankSubject, kNoVector, kOneOption };
// The key of each one's count, and its wording.
constexpr std::array<std::pair<const char*, const char*>, 5> kFaults = {{
    {"without_choice", "the choice is blank"},
    {"not_among_options", "the choice is not among the options"},
    {"without_subject", "the subject is blank"},
    {"without_vector", "an option has no vector"},
    {"one_option", "there are not two different options"},
}};

}  // namespace

ChoiceStudy::ChoiceStudy(std::span<const NamedRuns> models, const PredictSettings& settings, const TrialTable& table,
                         const TrialTable& new_trials, Resamples resamples, const Hooks& hooks) {
  const std::vector<size_t> chosen = chosen_columns(table);
  std::set<std::string> offered;
  for (const TrialTable* some : {&table, &new_trials}) {
    for (const TrialTable::Column& column : some->options) offered.insert(column.cells.begin(), column.cells.end());
  }
  offered.erase("");
  shared = share_items(models, std::vector(offered.begin(), offered.end()), settings.vectors, resamples, hooks);
  std::map<std::string_view, std::vector<uint32_t>> alike;
  for (uint32_t item = 0; item < shared.evidence.size(); ++item) {
    if (shared.evidence[item].has_vector()) alike[shared.evidence[item].spelling].push_back(item);
  }
  for (const auto& [spelling, places] : alike) {
    for (const uint32_t place : places) item_named_[shared.evidence[place].item] = static_cast<uint32_t>(items.size());
    items.push_back(places[0]);
  }

  std::array<std::vector<size_t>, kFaults.size()> faulty;
  std::multimap<std::string, Trial> usable;
  for (size_t row = 0; row < table.size(); ++row) {
    Trial trial = trial_in(table, row);
    const std::set<uint32_t> options(trial.options.begin(), trial.options.end());
    if (chosen[row] == kNowhere) {
      faulty[table.chosen[row].empty() ? kNoChoice : kStrayChoice].push_back(row);
    } else if (!table.subjects.empty() && table.subjects[row].empty()) {
      faulty[kBlankSubject].push_back(row);
    } else if (options.size() < 2) {
      faulty[options.empty() ? kNoVector : kOneOption].push_back(row);
    } else {
      usable.emplace(table.subjects.empty() ? "" : table.subjects[row],
                     Trial{0, {options.begin(), options.end()}, item_named_.at(table.options[chosen[row]].cells[row])});
    }
  }
  for (size_t fault = 0; fault < kFaults.size(); ++fault) {
    left_out[kFaults[fault].first] = faulty[fault].size();
    if (faulty[fault].empty()) continue;
    hooks.say(Level::warning, "{}: trials left out because {}: {}, first at {}", table.name, kFaults[fault].second,
              format_count(faulty[fault].size()), table.place_of(faulty[fault][0]));
  }
  if (usable.size() < kFewestTrials) {
    fail(
        "{}: only {} trials have a choice and a vector for every option, and {} are needed; check ⟦option⟧, or add "
        "⟦corpus⟧",
        table.name, usable.size(), kFewestTrials);
  }
  for (auto& [subject, trial] : usable) {
    if (!subject.empty()) trial.subject = subjects.try_emplace(subject, subjects.size()).first->second;
    trials.push_back(std::move(trial));
  }
  if (subjects.size() == 1) {
    hooks.say(Level::warning, "{}: every trial has the same ⟦subject⟧, so there is one taste", table.name);
    subjects.clear();
  }
  std::ranges::sort(trials, {},
                    [](const Trial& trial) { return std::tie(trial.subject, trial.options, trial.chosen); });
}

Trial ChoiceStudy::trial_in(const TrialTable& table, size_t row) const {
  const auto subject = table.subjects.empty() ? subjects.end() : subjects.find(table.subjects[row]);
  Trial trial{subject == subjects.end() ? kNoSubject : subject->second, {}, 0};
  for (const TrialTable::Column& column : table.options) {
    if (column.cells[row].empty()) continue;
    const auto item = item_named_.find(column.cells[row]);
    if (item == item_named_.end()) return {trial.subject, {}, 0};
    trial.options.push_back(item->second);
  }
  return trial;
}

}  // namespace shardvec

#include "job/methods.hpp"

#include <algorithm>

#include "analysis/stability/stability.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "job/load_vectors.hpp"
#include "job/records.hpp"
#include "job/run_files.hpp"
#include "text/text_files.hpp"

namespace shardvec {
namespace {

// Enough for a steady figure, and quick.
constexpr uint32_t kWordsForAgreement = 2000;

bool is_agreement(const NamedRecord& named) {
  return named.record.contains("overlap") && named.record.contains("runs");
}

struct History {
  void add(const std::string& name, const Json& record, const Hooks& hooks) {
    if (is_training_report(record)) {
      if (std::ranges::count(reports, record) == 0) reports.push_back(record);
    } else if (is_agreement({name, record})) {
      agreement.add(fmt::format(
          "Any two of {} runs shared on average {:.0f}% of a word's {} nearest neighbours, for the {} most frequent "
          "words ({}).",
          record.at("runs").size(), 100 * record.at("overlap").get<double>(), record.at("neighbours").get<uint64_t>(),
          format_count(record.at("measured").get<uint64_t>()), cite("antoniak2018")));
    } else if (record.contains("method")) {
      add_step(name, record, hooks);
    } else {
      fail("{}: is not a record; give what --report wrote, or what an analysis printed with --json", name);
    }
  }

  void add_step(const std::string& name, const Json& record, const Hooks& hooks) {
    for (const Json& input : record.value("inputs", Json::array())) {
      const Json& earlier = input.at("record");
      if (is_training_report(earlier) || earlier.contains("method")) {
        add(name, earlier, hooks);
      } else {
        hooks.say(Level::warning,
                  "{}: its input {} had no report beside it, so the paragraph does not say how that was made", name,
                  input.at("file").get<std::string>());
      }
    }
    // Analyses of the same items begin alike, and that is said once.
    const auto text = record.at("method").get<std::string>();
    for (size_t begin = 0; begin < text.size();) {
      const size_t end = std::min(text.find(". ", begin), text.size() - 1) + 1;
      const std::string sentence = text.substr(begin, end - begin);
      if (steps.text().find(sentence) == std::string::npos) steps.add(sentence);
      begin = end + 1;
    }
  }

  std::vector<Json> reports;
  Method agreement;
  Method steps;
};

}  // namespace

std::vector<NamedRecord> gather_records(std::span<const std::string> paths, unsigned threads, const Hooks& hooks) {
  std::vector<NamedRecord> records;
  std::vector<std::string> vectors;
  std::vector<Json> reports;
  for (const std::string& path : expand_run_folders(paths, hooks)) {
    const Path beside = report_path_beside(path);
    std::error_code ignored;
    const bool is_vectors = std::filesystem::is_directory(path, ignored) ||
                            ending_in({".bin", ".vec", ".glove", ".npy", ".csv", ".tsv"})(path);
    if (is_vectors && beside.empty()) {
      fail("{}: has no report beside it; make it with --report NAME.json, or name its report instead", path);
    }
    const std::string name = is_vectors ? beside.string() : path;
    records.push_back({name, parse_record(read_text_file(name))});
    if (!is_vectors || !is_training_report(records.back().record)) continue;
    vectors.push_back(path);
    reports.push_back(records.back().record);
  }
  const SpreadKind kind = spread_kind_of(reports);
  const bool are_repeats = vectors.size() > 1 && (kind == SpreadKind::seeds || kind == SpreadKind::bootstrap);
  if (are_repeats && std::ranges::none_of(records, is_agreement)) {
    StabilitySettings settings;
    settings.limit = kWordsForAgreement;
    settings.runs.threads = threads;
    records.push_back(
        {"the runs",
         compare_runs({runs_in_files(vectors, threads, hooks), vectors, kind}, settings, {}, false, hooks).json});
  }
  return records;
}

Method describe_methods(std::span<const NamedRecord> records, const Hooks& hooks) {
  if (records.empty()) fail<UsageError>("there is nothing to describe; give a report");
  History history;
  Method method;
  for (const auto& [name, record] : records) {
    try {
      history.add(name, record, hooks);
      // Alone first, so that a damaged report is named.
      if (!history.reports.empty()) describe_training(std::span(history.reports).last(1));
    } catch (const Json::exception&) {
      fail("{}: the record is damaged or was edited; make it again", name);
    }
  }
  if (history.reports.empty()) {
    hooks.say(Level::warning,
              "no training report was given, so the paragraph does not say how the vectors were trained");
  } else {
    method = describe_training(history.reports);
  }
  return method.add(history.agreement).add(history.steps);
}

}  // namespace shardvec

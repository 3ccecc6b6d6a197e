#include "job/vectors/methods.hpp"

#include <set>

#include "analysis/stability/stability.hpp"
#include "core/bytes.hpp"
#include "core/error.hpp"
#include "job/vectors/load_vectors.hpp"
#include "job/vectors/run_files.hpp"

namespace shardvec {
namespace {

// Enough for a steady figure, and quick.
constexpr uint32_t kWordsForAgreement = 2000;

class History {
 public:
  explicit History(const Hooks& hooks) : hooks_(hooks) {}

  void add(const std::string& name, const Json& record) {
    const bool is_training = is_training_report(record);
    if (!is_training && !record.contains("method") && !record.contains("overlap"))
      fail("{}: is not a record; give vectors, what ⟦report⟧ wrote, or what an analysis printed with ⟦json⟧", name);
    const Json inputs = record.value("inputs", Json::array());
    for (const Json& input : inputs) {
      checksums_.insert(checksum_in(input));
      const Json& earlier = input.at("record");
      if (!is_training_report(earlier) && !earlier.contains("method")) {
        hooks_.say(Level::warning, "{}: its input {} has no record, so the paragraph does not say how that was made",
                   name, plain_text(input.at("file")));
      } else if (is_training) {
        History start(hooks_);
        start.add(name, earlier);
        tell(starts_, start.method().add("Those vectors were the start of further training.").sentences);
      } else if (&input == &inputs.back() || !record.value("keeps_run", false)) {
        add(name, earlier);
      }
    }
    if (is_training || record.contains("inputs")) checksums_.insert(checksum_in(record));
    if (is_training) {
      // Alone, so that a damaged report is named.
      describe_training({&record, 1});
      if (std::ranges::count(reports_, record) == 0) reports_.push_back(record);
    } else if (record.contains("sentences") || record.contains("method")) {
      tell(steps_, record.contains("sentences") ? record["sentences"] : Json::array({record["method"]}));
    } else {
      tell(steps_, agreement_method(record, record.at("runs").size()).sentences);
    }
  }

  // A record of release 1.1 has no checksum, and may be of any vectors.
  void require_known(const std::string& name, const Json& result) const {
    const Json used = result.value("checksums", Json::array());
    const size_t others = std::ranges::count_if(used, [&](const Json& text) {
      const uint64_t sum = checksum_in({{"checksum", text}});
      return sum != 0 && !checksums_.contains(sum);
    });
    if (others == 0 || checksums_.empty() || checksums_.contains(0)) return;
    if (others == used.size())
      fail("{}: this result is from other vectors than those given; give the vectors that made it", name);
    hooks_.say(Level::warning, "{}: runs of this result that were not given, and are not described: {}", name, others);
  }

  bool knows_training() const { return !reports_.empty(); }
  Method method() const {
    return Method(starts_).add(reports_.empty() ? Method() : describe_training(reports_)).add(steps_);
  }

 private:
  // Analyses of the same items begin alike, and that is said once.
  static void tell(Method& method, const std::vector<std::string>& sentences) {
    for (const std::string& sentence : sentences) {
      if (std::ranges::count(method.sentences, sentence) == 0) method.add(sentence);
    }
  }

  const Hooks& hooks_;
  std::set<uint64_t> checksums_;
  std::vector<Json> reports_;
  Method starts_;
  Method steps_;
};

bool holds_json(const std::string& path) {
  if (ending_in({".json"})(path) || path == "-" || std::filesystem::is_fifo(path)) return true;
  std::string start(4, ' ');
  return !std::filesystem::is_directory(path) && File::open(path).read(start) > 0 &&
         start.find('{') != std::string::npos;
}

}  // namespace

std::vector<NamedRecord> gather_records(std::span<const std::string> paths, unsigned threads, const Hooks& hooks) {
  std::vector<NamedRecord> records;
  std::vector<std::string> vectors;
  std::vector<Json> reports;
  for (const std::string& path : expand_run_folders(paths, hooks)) {
    const bool is_vectors = !holds_json(path);
    records.push_back({path, parse_record(is_vectors ? load_vectors(path, {.limit = 1}, hooks).provenance.record
                                                     : read_text_file(path))});
    const Json& record = records.back().record;
    if (is_vectors && record.is_null())
      fail("{}: has no record of how it was made; name the report of its training instead", path);
    if (!is_vectors || !is_training_report(record) || std::ranges::count(reports, record) > 0) continue;
    vectors.push_back(path);
    reports.push_back(record);
  }
  const SpreadKind kind = spread_kind_of(reports);
  const bool are_repeats = vectors.size() > 1 && (kind == SpreadKind::seeds || kind == SpreadKind::bootstrap);
  if (are_repeats &&
      std::ranges::none_of(records, [](const NamedRecord& named) { return named.record.contains("overlap"); })) {
    StabilitySettings settings;
    settings.limit = kWordsForAgreement;
    settings.runs.threads = threads;
    records.push_back(
        {"the runs", compare_runs(open_runs(vectors, settings.runs, hooks), settings, false, hooks).json});
  }
  return records;
}

Method describe_methods(std::span<const NamedRecord> records, const Hooks& hooks) {
  if (records.empty()) fail<UsageError>("there is nothing to describe; give vectors or a report");
  History history(hooks);
  for (const bool has_all : {false, true}) {
    for (const auto& [name, record] : records) {
      try {
        has_all ? history.require_known(name, record) : history.add(name, record);
      } catch (const Json::exception&) {
        fail("{}: the record is damaged or was edited; make it again", name);
      }
    }
  }
  if (!history.knows_training())
    hooks.say(Level::warning,
              "no record of training was given, so the paragraph does not say how the vectors were trained");
  return history.method();
}

}  // namespace shardvec

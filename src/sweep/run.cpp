#include "sweep/run.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>

#include "core/error.hpp"
#include "core/json.hpp"
#include "files/atomic_file.hpp"
#include "model/checkpoint.hpp"

namespace shardvec {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRecipe = "settings.json";
constexpr const char* kVectors = "vectors.bin";
constexpr const char* kReport = "report.json";
constexpr const char* kScores = "scores.json";
constexpr const char* kCheckpoint = "checkpoint";
constexpr const char* kLog = "log.txt";
constexpr const char* kFailure = "failure.txt";
constexpr int kSavedAndStopped = 75;

Json read_json(const Path& path) {
  Json value = parse_json(read_whole_file(path));
  if (!value.is_object()) fail("{}: damaged, or not a sweep's; remove its folder to repeat that run", path.string());
  return value;
}

Arguments joined(Arguments first, const Arguments& second, const Arguments& third) {
  for (const Arguments* more : {&second, &third}) first.insert(first.end(), more->begin(), more->end());
  return first;
}

// Otherwise each run would replace the last one's.
Arguments with_own_files(Arguments arguments, const Path& folder) {
  for (std::string& argument : arguments) {
    if (!argument.starts_with("--save-")) continue;
    const size_t value = argument.find('=') + 1;
    argument = argument.substr(0, value) + (folder / Path(argument.substr(value)).filename()).string();
  }
  return arguments;
}

// That which the sweep's runs got without naming one, so that later runs are like them whatever the default is by then.
std::optional<std::string> default_preset_in(const Path& sweep) {
  const auto names_preset = [](const Json& argument) { return plain_text(argument).starts_with("--preset="); };
  for (const Path& run : fs::directory_iterator(sweep)) {
    if (!fs::exists(run / kReport) || !fs::exists(run / kRecipe)) continue;
    if (std::ranges::none_of(read_json(run / kRecipe).value("arguments", Json()), names_preset))
      return read_json(run / kReport).value("settings", Json::object()).value("preset", "classic");
  }
  return std::nullopt;
}

// The text of the last error logged, if there is one.
std::string_view last_error(std::string_view logged) {
  constexpr std::string_view kMark = "error: ";
  const size_t start = logged.rfind(kMark);
  if (start == std::string_view::npos) return "no message";
  logged.remove_prefix(start + kMark.size());
  return logged.substr(0, logged.find('\n'));
}

}  // namespace

SweepRun::SweepRun(const SweepJob& job, const GridPoint& point)
    : job_(job), point_(point), folder_(job.folder / point.name) {
  if (!job.only_looks) refuse_other_work();
}

void SweepRun::refuse_other_work() const {
  if (!fs::exists(folder_ / kReport) && !Checkpoint::is_checkpoint(folder_ / kCheckpoint)) return;
  const Json found = read_json(folder_ / kRecipe);
  Json wanted = parse_json(json_text(recipe()));
  // Release 1.1 recorded no flag that was switched off, so the report must say whether it was.
  const Json used = fs::exists(folder_ / kReport) ? read_json(folder_ / kReport).value("settings", Json()) : Json();
  std::erase_if(wanted["arguments"].get_ref<Json::array_t&>(), [&](const Json& entry) {
    const auto argument = entry.get<std::string>();
    const std::string key = key_of(argument.substr(2, argument.find('=') - 2));
    return argument.ends_with("=false") && !(used.contains(key) && used[key] != false) &&
           std::ranges::count(found.value("arguments", Arguments()), argument) == 0;
  });
  for (const char* key : {"corpus_checksum", "arguments"}) {
    if (found.value(key, Json()) == wanted.at(key)) continue;
    fail("{}: holds a run whose {} was {}, not {}; remove it, or give this sweep another folder", folder_.string(), key,
         compact_json(found.value(key, Json())), compact_json(wanted.at(key)));
  }
}

Json SweepRun::recipe() const {
  return {{"corpus_checksum", job_.corpus_checksum}, {"arguments", point_.train_arguments}};
}

bool SweepRun::is_trained() const { return fs::exists(folder_ / kReport) && fs::exists(folder_ / kVectors); }

bool SweepRun::is_scored() const {
  if (job_.eval_arguments.empty()) return true;
  return fs::exists(folder_ / kScores) && read_json(folder_ / kScores).value("checksum", "") == job_.eval_checksum;
}

RunOutcome SweepRun::finish(const std::atomic<bool>& stop) const {
  fs::create_directories(folder_);
  const FolderLock lock(folder_, job_.hooks);
  try {
    if (lock.is_held()) {
      // Another sweep may have been here since this one began.
      refuse_other_work();
      fs::remove(folder_ / kFailure);
      const RunOutcome outcome = is_trained() ? RunOutcome::done : train(lock, stop);
      return outcome != RunOutcome::done || is_scored() ? outcome : score(stop);
    }
  } catch (const Error&) {
    if (lock.is_held()) throw;
  }
  job_.hooks.say(Level::warning, "{}: another job is working on it, so it is left to that one", name());
  return RunOutcome::done;
}

RunOutcome SweepRun::train(const FolderLock& lock, const std::atomic<bool>& stop) const {
  const std::string log_path = folder_ / kLog;
  const int descriptor = ::open(log_path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor < 0) fail_system(log_path, "write it", errno);
  const File log_file(descriptor, log_path);
  for (const char* stale : {kReport, kScores}) fs::remove(folder_ / stale);
  write_whole_file(folder_ / kRecipe, json_text(recipe()));
  Arguments command = {job_.program,      "train",        job_.corpus,          "-o", folder_ / kVectors, "--report",
                       folder_ / kReport, "--checkpoint", folder_ / kCheckpoint};
  if (const auto preset = default_preset_in(job_.folder)) command.push_back("--preset=" + *preset);
  const uint64_t log_start = log_file.size();
  const int status = run_child(joined(command, job_.threads, with_own_files(point_.train_arguments, folder_)), log_file,
                               log_file, stop);
  lock.require_held();
  if (status == 0) {
    fs::remove_all(folder_ / kCheckpoint);
    return RunOutcome::done;
  }
  if (status == kSavedAndStopped || stop) return RunOutcome::stopped;
  return record_failure("train", status, read_whole_file(folder_ / kLog).substr(log_start));
}

RunOutcome SweepRun::score(const std::atomic<bool>& stop) const {
  const Arguments command = {job_.program, "eval", folder_ / kVectors, "--json"};
  const Captured eval = capture_child(joined(command, job_.threads, job_.eval_arguments), folder_, stop);
  if (eval.status != 0) return stop ? RunOutcome::stopped : record_failure("eval", eval.status, eval.errors);
  Json scores = parse_json(eval.output);
  scores["checksum"] = job_.eval_checksum;
  write_whole_file(folder_ / kScores, json_text(scores));
  return RunOutcome::done;
}

RunOutcome SweepRun::record_failure(std::string_view command, int status, std::string_view errors) const {
  const std::string text = status > 128 ? fmt::format("{} was killed by signal {}", command, status - 128)
                                        : fmt::format("{} failed: {}", command, last_error(errors));
  job_.hooks.say(Level::error, "{}: {}", name(), text);
  write_whole_file(folder_ / kFailure, text + '\n');
  return RunOutcome::failed;
}

Json SweepRun::result() const {
  Json result = {{"name", name()}, {"settings", Json::object()}, {"state", "waiting"}};
  for (const auto& [setting, text] : point_.varied) {
    Json value = parse_json(text);
    result["settings"][key_of(setting)] = value.is_number() || value.is_boolean() ? value : Json(text);
  }
  if (is_finished() && !(job_.only_looks && fs::exists(folder_ / kFailure))) {
    result["state"] = "finished";
  } else if (fs::exists(folder_ / kFailure)) {
    const std::string text = read_whole_file(folder_ / kFailure);
    result["state"] = "failed";
    result["error"] = text.substr(0, text.find('\n'));
  } else if (fs::exists(folder_ / kRecipe)) {
    result["state"] = "started";
  }
  if (!is_trained()) return result;

  const Json report = read_json(folder_ / kReport);
  const Json losses = report.value("loss", Json::array());
  result["vectors"] = (folder_ / kVectors).string();
  result["loss"] = losses.empty() ? Json() : losses.back();
  for (const char* key : {"train_seconds", "words_per_second"}) result[key] = report.value(key, Json());
  if (job_.only_looks ? !fs::exists(folder_ / kScores) : job_.eval_arguments.empty() || !is_scored()) return result;

  const Json scores = read_json(folder_ / kScores);
  for (const char* key : {"analogies", "pairs"}) result[key] = scores.value(key, Json::array());
  return result;
}

}  // namespace shardvec

// What long calls have in common: settings by name, progress, warnings and cancelling.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace shardvec::api {

// A size or a time is text with its unit, such as "2G" or "45m". A list is for a setting that may be repeated.
class SettingValue {
 public:
  SettingValue() = default;
  SettingValue(bool value) : texts_{value ? "true" : "false"} {}
  template <class Whole, std::enable_if_t<std::is_integral_v<Whole>, int> = 0>
  SettingValue(Whole value) : texts_{std::to_string(value)} {}
  SettingValue(double value);
  SettingValue(const char* value) : texts_{value} {}
  SettingValue(std::string value) : texts_{std::move(value)} {}
  SettingValue(const std::filesystem::path& value) : texts_{value.string()} {}
  SettingValue(std::vector<std::string> values) : texts_(std::move(values)) {}

  const std::vector<std::string>& texts() const { return texts_; }

 private:
  std::vector<std::string> texts_;
};

// By the command's names, with _ for -: {{"model", "cbow"}, {"min_count", 10}}. An unknown name is a UsageError.
using Settings = std::map<std::string, SettingValue>;

struct SettingInfo {
  std::string name;
  std::string kind;  // "bool", "int", "float", "size", "time", "text", "list" or "choice"
  std::string help;
  std::string default_value;  // for people to read; empty if there is none
  std::vector<std::string> choices;
};

// What the call of that name takes: "pack", "merge", "join_phrases", "train", "score", "align", "stability",
// "embed", "predict", "predict_choices", "associate", "axis" or "drift".
std::vector<SettingInfo> settings_of(std::string_view call);

struct Progress {
  std::string_view stage;  // "training"
  std::string_view unit;   // "words"
  std::uint64_t done;
  std::uint64_t total;  // 0 if unknown
  std::optional<double> loss;
};

// All may be left empty. The callbacks are never called at once, and if one throws, the call ends with its exception.
struct Monitor {
  std::function<void(const Progress&)> progress = {};
  std::function<void(std::string_view)> warning = {};
  // Any thread, or a signal handler, may set it. The call then saves any checkpoint, and throws Stopped.
  const std::atomic<bool>* cancel = nullptr;
};

// The warnings of calls that had no Monitor::warning, on any thread, since this was last called; the last 1,000.
std::vector<std::string> take_warnings();

}  // namespace shardvec::api

#include "job/presets.hpp"

#include <algorithm>

namespace shardvec {
namespace {

// CBOW makes one prediction where skip-gram makes six, which is enough once the corpus is large.
constexpr uint64_t kTokensForCbow = 40'000'000;
// Below this, the usual passes leave most words half trained, and more cost seconds.
constexpr uint64_t kTokensForFewPasses = 5'000'000;
// Shorter vectors lose more by a thin sample, and save less time.
constexpr uint32_t kDimForThinSample = 200;

class PresetWriter {
 public:
  PresetWriter(ModelSettings& settings, const Options& given) : settings_(settings), given_(given) {
    options_.bind(settings);
    defaults_.bind(untouched_);
  }

  // The public API also assigns members, so a value that differs from the default counts as chosen too.
  void suggest(std::string_view name, const std::string& value) {
    Option& option = options_.at(name);
    const bool is_given =
        std::ranges::any_of(given_.all(), [&](const Option& other) { return other.name == name && other.was_given; });
    if (!is_given && option.text() == defaults_.at(name).text()) option.store(value);
  }

  void suggest_decay(const std::string& value) {
    if (settings_.can_decay()) suggest("decay", value);
  }

  void suggest_context() {
    if (settings_.negative > 0) suggest("add-context", "true");
  }

  bool is_cbow() const { return settings_.architecture == Architecture::cbow; }

 private:
  ModelSettings& settings_;
  const Options& given_;
  ModelSettings untouched_;
  Options options_;
  Options defaults_;
};

}  // namespace

ModelSettings with_preset(Preset preset, ModelSettings settings, const Options& options, uint64_t tokens) {
  if (preset == Preset::classic) return settings;
  PresetWriter writer(settings, options);
  writer.suggest("center", "true");
  if (preset == Preset::fast && tokens >= kTokensForCbow) writer.suggest("model", "cbow");
  if (writer.is_cbow()) writer.suggest_context();
  const int fast_passes = writer.is_cbow() ? 4 : 3;
  const int passes = preset == Preset::fast ? fast_passes : 5;
  writer.suggest("epochs", std::to_string(tokens < kTokensForFewPasses ? 2 * passes : passes));
  if (preset == Preset::fast) {
    writer.suggest("alpha", writer.is_cbow() ? "0.07" : "0.055");
    writer.suggest("start-range", writer.is_cbow() ? "5" : "20");
    if (writer.is_cbow()) return settings;
    // Rare words gain more from a third pass than frequent ones lose by being thinned to pay for it.
    if (settings.dim >= kDimForThinSample) writer.suggest("sample", "4e-5");
    writer.suggest("window", "4");
    writer.suggest_decay("0.8");
    return settings;
  }
  writer.suggest("ensemble", "12");
  // So that seeds 1, 2 and 3 share no member.
  writer.suggest("seed-step", "1000000");
  writer.suggest("alpha", writer.is_cbow() ? "0.06" : "0.03");
  writer.suggest("start-range", "5");
  writer.suggest_decay(writer.is_cbow() ? "0.5" : "1");
  if (settings.ensemble > 1 && !writer.is_cbow() && settings.negative > 0) writer.suggest("blend", "true");
  return settings;
}

}  // namespace shardvec

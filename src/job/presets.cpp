#include "job/presets.hpp"

namespace shardvec {
namespace {

// CBOW makes one prediction where skip-gram makes six, which is enough once the corpus is large.
constexpr uint64_t kTokensForCbow = 40'000'000;
// Below this, the usual passes leave most words half trained, and more cost seconds.
constexpr uint64_t kTokensForFewPasses = 5'000'000;
// Shorter vectors lose more by a thin sample, and save less time.
constexpr uint32_t kDimForThinSample = 200;

}  // namespace

ModelSettings with_preset(Preset preset, ModelSettings settings, const Options& given, uint64_t tokens) {
  if (preset == Preset::classic) return settings;
  Options options;
  options.bind(settings);
  const auto suggest = [&](std::string_view name, const std::string& value) {
    if (!given.was_given(name)) options.at(name).store(value);
  };
  suggest("center", "true");
  if (preset == Preset::fast && tokens >= kTokensForCbow && !settings.blend) suggest("model", "cbow");
  const bool is_cbow = settings.architecture == Architecture::cbow;
  if (is_cbow && settings.negative > 0) suggest("add-context", "true");
  const int fast_passes = is_cbow ? 4 : 3;
  const int passes = preset == Preset::fast ? fast_passes : 5;
  suggest("epochs", std::to_string(tokens < kTokensForFewPasses ? 2 * passes : passes));
  if (preset == Preset::fast) {
    suggest("alpha", is_cbow ? "0.07" : "0.055");
    suggest("start-range", is_cbow ? "5" : "20");
    if (is_cbow) return settings;
    // Rare words gain more from a third pass than frequent ones lose by being thinned to pay for it.
    if (settings.dim >= kDimForThinSample) suggest("sample", "4e-5");
    suggest("window", "4");
    if (settings.can_decay()) suggest("decay", "0.8");
    return settings;
  }
  suggest("ensemble", "12");
  // So that seeds 1, 2 and 3 share no member.
  suggest("seed-step", "1000000");
  suggest("alpha", is_cbow ? "0.06" : "0.03");
  suggest("start-range", "5");
  if (settings.can_decay()) suggest("decay", is_cbow ? "0.5" : "1");
  if (settings.ensemble > 1 && !is_cbow && settings.negative > 0) suggest("blend", "true");
  return settings;
}

}  // namespace shardvec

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

ModelSettings with_preset(ModelSettings settings, const Options& given, uint64_t tokens) {
  const Preset preset = settings.preset;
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
  suggest("alpha", is_cbow ? "0.06" : "0.03");
  suggest("start-range", "5");
  if (settings.can_decay()) suggest("decay", is_cbow ? "0.5" : "1");
  if (settings.ensemble > 1 && !is_cbow && settings.negative > 0) suggest("blend", "true");
  return settings;
}

}  // namespace

ModelSettings settled_model(const TrainRequest& request, const Options& given, uint64_t tokens, const Hooks& hooks) {
  const ModelSettings fresh = with_preset(request.model, given, tokens);
  if (!request.resumes()) return fresh;
  const Checkpoint checkpoint(request.checkpoint);
  ModelSettings model = checkpoint.settings();
  if (!checkpoint.names_preset() && model.ensemble == 1 && given.was_given("preset"))
    std::tie(model.center, model.add_context) = std::pair(fresh.center, fresh.add_context && model.negative > 0);
  Options options;
  options.bind(model);
  for (Option& option : options.all()) {
    if (given.was_given(option.name)) option.store(given.find(option.name)->text());
  }
  const Identity unresumed = identity_of(fresh);
  std::string kept;
  for (const auto& entry : identity_of(model)) {
    if (options.find(entry.first.substr(2)) != nullptr && std::ranges::count(unresumed, entry) == 0)
      kept += fmt::format(" {}={}", entry.first, entry.second);
  }
  if (!kept.empty())
    hooks.say(Level::warning, "{}: the run goes on as it began, with{}; for a new run, choose another ⟦checkpoint⟧",
              checkpoint.name(), kept);
  return model;
}

}  // namespace shardvec

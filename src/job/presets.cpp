#include "job/presets.hpp"

#include <algorithm>
#include <cmath>

namespace shardvec {
namespace {

// From `most` on a small corpus, where passes are cheap and words half trained, to `least` from `enough` tokens on.
uint32_t epochs_for(uint64_t tokens, double least, double most, double enough) {
  const double epochs = least * std::sqrt(enough / static_cast<double>(std::max<uint64_t>(tokens, 1)));
  return static_cast<uint32_t>(std::lround(std::clamp(epochs, least, most)));
}

// Starting vectors are finished already, unless they are the raw weights of a run that centres.
bool stays_in_earlier_space(const TrainRequest& request) {
  const std::string earlier = request.init.empty() ? request.continue_from : request.init;
  if (earlier.empty()) return request.start != nullptr;
  return !Checkpoint::is_checkpoint(earlier) || !Checkpoint(earlier).settings().center;
}

void apply_preset(TrainRequest& request, const Options& given, uint64_t tokens) {
  ModelSettings& settings = request.model;
  const Preset preset = settings.preset;
  if (preset == Preset::classic) return;
  Options options;
  options.bind(settings);
  const auto suggest = [&](std::string_view name, const auto& value) {
    if (!given.was_given(name)) options.at(name).store(fmt::format("{}", value));
  };
  const bool is_cbow = settings.architecture == Architecture::cbow;
  const bool recentres = preset != Preset::balanced || !stays_in_earlier_space(request);
  suggest("center", recentres);
  suggest("start-range", preset == Preset::fast && !is_cbow ? 20 : 5);
  if (is_cbow && settings.negative > 0) suggest("add-context", recentres);
  if (settings.shares_negatives()) suggest("decay", is_cbow ? 0.5 : 1);
  if (!given.was_given("epochs")) request.by_size = {"epochs"};
  if (preset == Preset::balanced) {
    const uint32_t epochs = epochs_for(tokens, 5, 12, 70e6);
    suggest("epochs", epochs);
    // It fades out with the extra epochs, as words gain evidence of their own.
    if (settings.center && !given.was_given("smooth")) {
      suggest("smooth", (epochs - 5) / 14.0);
      request.by_size.emplace_back("smooth");
    }
    // With nothing thinned out, as for item ids, each epoch repeats the same pairs, and so many would overfit them.
    if (settings.sample == 0 && settings.shares_negatives() && !is_cbow) suggest("decay", 2);
    suggest("alpha", is_cbow ? 0.06 : 0.04);
  } else if (preset == Preset::fast) {
    suggest("epochs", epochs_for(tokens, is_cbow ? 4 : 3, is_cbow ? 8 : 6, 12e6));
    suggest("alpha", is_cbow ? 0.07 : 0.055);
    if (is_cbow) return;
    // Rare words gain more from a third pass than frequent ones lose by being thinned to pay for it. Shorter vectors
    // lose more by that, and save less time.
    suggest("sample", 1.0 / std::clamp(100 * static_cast<int>(settings.dim), 10'000, 25'000));
    suggest("window", 4);
    if (settings.shares_negatives()) suggest("decay", 0.8);
  } else {
    suggest("epochs", epochs_for(tokens, 5, 15, 70e6));
    suggest("ensemble", 4);
    if (settings.center) suggest("smooth", 1.2);
    suggest("alpha", is_cbow ? 0.06 : 0.03);
    if (settings.ensemble > 1 && !is_cbow && settings.negative > 0) suggest("blend", true);
  }
}

}  // namespace

void settle_model(TrainRequest& request, const Options& given, uint64_t tokens, const Hooks& hooks) {
  apply_preset(request, given, tokens);
  if (!request.resumes()) return;
  const ModelSettings fresh = request.model;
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
  request.model = model;
}

}  // namespace shardvec

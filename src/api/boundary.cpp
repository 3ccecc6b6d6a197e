#include "api/boundary.hpp"

#include <algorithm>
#include <mutex>

#include "analysis/align.hpp"
#include "analysis/associate.hpp"
#include "analysis/axis.hpp"
#include "analysis/compare/compare.hpp"
#include "analysis/documents.hpp"
#include "analysis/drift/drift.hpp"
#include "analysis/embed.hpp"
#include "analysis/predict/choices.hpp"
#include "analysis/queries.hpp"
#include "analysis/stability/stability.hpp"
#include "core/json.hpp"
#include "job/curve.hpp"
#include "job/train_settings.hpp"

namespace shardvec::api {
namespace {

constexpr size_t kMostUnheard = 1000;
std::mutex unheard_mutex;
std::vector<std::string> unheard;

void keep_warning(std::string_view text) {
  const std::lock_guard lock(unheard_mutex);
  if (unheard.size() == kMostUnheard) unheard.erase(unheard.begin());
  unheard.emplace_back(text);
}

std::string kind_of(const Option& option) {
  if (option.unit != Option::Unit::none) return option.unit == Option::Unit::bytes ? "size" : "time";
  // In the order of Option::Target.
  constexpr std::array kKinds = {"bool", "int", "int", "float", "int", "int", "float", "text", "list", "choice"};
  static_assert(kKinds.size() == std::variant_size_v<Option::Target>);
  return kKinds[option.target.index()];
}

template <class Group>
std::vector<SettingInfo> describe_settings() {
  // On the stack, GCC 12 at -O1 takes an empty optional member for an uninitialised one.
  const auto group = std::make_unique<Group>();
  Options options;
  options.bind(*group);
  std::vector<SettingInfo> all;
  for (const Option& option : options.all())
    all.push_back(
        {option.key(), kind_of(option), with_keys(option.help), with_keys(option.default_text), option.choices});
  return all;
}

}  // namespace

SettingValue::SettingValue(double value) : texts_{fmt::format("{}", value)} {}

void store_settings(const Settings& settings, Options& options) {
  for (const auto& [name, value] : settings) {
    Option& option = options.at(name);
    if (value.texts().size() != 1 && !option.is_repeatable()) fail<UsageError>("{} takes one value", option.label());
    const Json before = option.value();
    for (const std::string& text : value.texts()) option.store(text);
    // A report lists every setting, so one at its default must not ask for another.
    if (option.value() == before) std::erase_if(option.ties, [](const Option::Tie& tie) { return tie.is_needed; });
  }
  // What a command must write to a file, a caller gets in memory.
  for (Option& option : options.all()) option.is_required = false;
  options.check_given();
}

std::vector<std::string> take_warnings() {
  const std::lock_guard lock(unheard_mutex);
  return std::exchange(unheard, {});
}

Hooks hooks_for(Monitor monitor) {
  if (!monitor.warning) monitor.warning = keep_warning;
  return {[progress = std::move(monitor.progress), cancel = monitor.cancel](const shardvec::Progress& news) {
            if (progress) progress({news.stage, news.unit, news.done, news.total, news.loss});
            if (cancel != nullptr && *cancel) fail<Stopped>("stopped early");
          },
          [warning = std::move(monitor.warning)](Level level, std::string_view text) {
            if (level >= Level::warning) warning(with_keys(text));
          }};
}

std::vector<SettingInfo> settings_of(std::string_view call) {
  if (call == "pack") return describe_settings<PackSettings>();
  if (call == "merge") return describe_settings<MergeSettings>();
  if (call == "join_phrases") return describe_settings<JoinSettings>();
  if (call == "train") return describe_settings<TrainSettings>();
  if (call == "curve") return describe_settings<CurveSettings>();
  if (call == "check_words") return describe_settings<CheckSettings>();
  if (call == "sweep") return describe_settings<SweepCall>();
  if (call == "similar" || call == "analogy") return describe_settings<QuerySettings>();
  if (call == "score") return describe_settings<BenchmarkSettings>();
  if (call == "align") return describe_settings<AlignSettings>();
  if (call == "stability") return describe_settings<StabilitySettings>();
  if (call == "embed") return describe_settings<EmbedSettings>();
  if (call == "predict") return describe_settings<PredictSettings>();
  if (call == "predict_choices") return describe_settings<ChoiceSettings>();
  if (call == "associate") return describe_settings<AssociateSettings>();
  if (call == "axis") return describe_settings<AxisSettings>();
  if (call == "compare") return describe_settings<CompareSettings>();
  if (call == "embed_documents" || call == "axis_documents") return describe_settings<DocumentSettings>();
  if (call == "drift") return describe_settings<DriftSettings>();
  fail<UsageError>("no call named '{}' takes settings", call);
}

}  // namespace shardvec::api

#include "job/train_files.hpp"

#include "corpus_tools/pack_settings.hpp"
#include "corpus_tools/selection.hpp"
#include "files/streams.hpp"
#include "job/corpus/packing.hpp"
#include "job/needs.hpp"
#include "job/report.hpp"
#include "job/training_run.hpp"

namespace shardvec {
namespace {

TrainRequest check_before_work(std::span<const std::string> inputs, TrainSettings& settings, const Options& options,
                               const JobHooks& hooks) {
  TrainRequest request = settings.checked_request(options, hooks.transport->ranks());
  settings.text.threads = request.run.threads;
  settings.outputs.settle_format();
  if (request.model.resamples > 0 && !settings.outputs.vectors.empty() && is_stream(settings.outputs.vectors))
    fail<UsageError>("a stream cannot hold ⟦resamples⟧; name a .svv file in ⟦output⟧");
  if (!request.resample_by.empty() && request.model.resamples == 0)
    fail<UsageError>("⟦resample-by⟧ says what ⟦resamples⟧ draws; add ⟦resamples⟧ 10");
  const std::vector<Path> outputs = settings.outputs.paths(request.model.ensemble);
  std::vector<std::string> files = text_files(outputs, inputs, settings.text);
  files.insert(files.end(), {request.keep_words, request.init, request.continue_from});
  guard_outputs(outputs, files);
  return request;
}

// What the preset comes to once the corpus is known.
TrainRequest settled_request(const Pack& pack, const TrainSettings& settings, const Options& options,
                             const JobHooks& hooks) {
  TrainRequest request = settings.checked_request(options, hooks.transport->ranks(), pack.totals().tokens, hooks);
  if (request.model.preset == Preset::best && request.time_budget > 0 && !options.given("ensemble") &&
      !request.resumes()) {
    request.model.ensemble = members_within_budget(pack, request, hooks);
  }
  return request;
}

File training_file(std::span<const std::string> inputs, const PackSettings& text, const Path& output,
                   const JobHooks& hooks) {
  if (hooks.transport->ranks() > 1 && !is_one_pack(inputs))
    hooks.say(Level::warning, "every rank packs the text for itself; run `shardvec pack` first to do that once");
  // Packing text warns of this itself.
  if (is_one_pack(inputs)) {
    const PackTotals totals = Pack(inputs.front()).totals();
    warn_of_lone_tokens(inputs.front(), totals.tokens, totals.sentences, hooks);
  }
  return open_corpus(inputs, text, output.empty() ? "-" : output, hooks);
}

}  // namespace

Json settings_in_effect(std::span<const std::string> inputs, const Options& options) {
  Json values = options.values();
  if (!is_one_pack(inputs)) return values;
  if (!options.given("where")) values.erase("where");
  PackSettings text;
  Options idle;
  idle.bind_except(text, {"min-count", "threads", "where"});
  for (const Option& option : idle.all()) {
    values.erase(option.key());
    if (options.given(option.name) && option.name != "memory" && option.name != "temp-dir")
      fail<UsageError>("{} is for text, and {} is packed already; give it to `pack`, or leave it out", option.label(),
                       inputs.front());
  }
  return values;
}

Vectors train_files(std::span<const std::string> inputs, TrainSettings& settings, const Options& options,
                    const JobHooks& hooks, const std::function<void()>& before_training) {
  TrainRequest request = check_before_work(inputs, settings, options, hooks);
  const Json values = settings_in_effect(inputs, options);
  const bool leads = hooks.transport->is_leader();
  // The outputs may go inside it. A failure is explained when the job opens it.
  if (std::error_code ignored; leads && !request.checkpoint.empty())
    std::filesystem::create_directories(request.checkpoint, ignored);
  const OutputNames names = leads ? settings.outputs : OutputNames();
  TrainOutputs outputs(names);

  const std::unique_ptr<const Pack> pack = chosen_documents(inputs, settings, hooks);
  request = settled_request(*pack, settings, options, hooks);
  PackSettings disk = settings.text;
  default_temp_dir(disk, settings.outputs.vectors.empty() ? "-" : settings.outputs.vectors);
  request.scratch = temp_dir_of(disk);
  before_training();
  JobHooks keeping = hooks;
  TrainingJob job(*pack, request, keeping);
  keeping.keep_member = [&](uint32_t member, const Matrix& aligned) {
    if (names.members.empty()) return;
    Vectors vectors{job.lexicon().words, aligned.copy()};
    keep_rows(vectors, [&](uint32_t row) { return has_vector(vectors.matrix.row(row)); });
    ModelSettings own = job.settings_of(member);
    std::tie(own.ensemble, own.blend, own.resamples, own.smooth) = std::tuple(1, false, 0, 0);
    vectors.set_record(planned_report(job, own, values));
    outputs.write_member(member, vectors, request.run.threads);
  };
  if (request.resumes()) outputs.require_members(Checkpoint(request.checkpoint).record().member);
  outputs.require_room(job.lexicon().words, request.model);
  Vectors vectors = run_training(job, values);
  outputs.write(vectors, request.run.threads, hooks);
  if (!settings.outputs.vectors.empty()) hooks.say(Level::info, "wrote {}", settings.outputs.vectors);
  return vectors;
}

Json predict_training(std::span<const std::string> inputs, TrainSettings& settings, const Options& options,
                      const JobHooks& hooks) {
  TrainRequest request = check_before_work(inputs, settings, options, hooks);
  settings_in_effect(inputs, options);
  for (const Path& output : settings.outputs.paths(request.model.ensemble)) {
    if (output.has_parent_path() && output.parent_path() != settings.outputs.member_path(0).parent_path() &&
        !std::filesystem::exists(output.parent_path()))
      hooks.say(Level::warning, "{}: its folder does not exist; make it before the real run", output.string());
  }
  const std::unique_ptr<const Pack> pack = chosen_documents(inputs, settings, hooks);
  request = settled_request(*pack, settings, options, hooks);
  const TrainingJob job(*pack, request, hooks);
  if (!hooks.transport->is_leader()) return {};
  return predict_needs(job, settings.outputs.vector_bytes(job.lexicon().words, request.model));
}

Pack training_pack(std::span<const std::string> inputs, const PackSettings& text, const Path& output,
                   const JobHooks& hooks) {
  return Pack(training_file(inputs, text, output, hooks));
}

std::unique_ptr<const Pack> chosen_documents(std::span<const std::string> inputs, const TrainSettings& settings,
                                             const JobHooks& hooks) {
  const std::string& field = settings.request.resample_by;
  PackSettings text = settings.text;
  const bool is_kept = std::ranges::count(text.read.kept_fields, field) > 0 || (text.read.keep_file && field == "file");
  if (!field.empty() && !is_kept) text.read.kept_fields.push_back(field);
  auto pack = std::make_unique<Pack>(training_file(inputs, text, settings.outputs.vectors, hooks));
  if (is_one_pack(inputs)) select_documents(*pack, text.read.filters, hooks);
  group_documents(*pack, field, hooks);
  return pack;
}

}  // namespace shardvec

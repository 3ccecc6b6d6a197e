#include "job/training_job.hpp"

#include <algorithm>

#include "analysis/ensemble.hpp"
#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "corpus_tools/input.hpp"
#include "corpus_tools/normalize.hpp"
#include "kernels/instruction_set.hpp"
#include "machine/limits.hpp"

namespace shardvec {
namespace {

// Part of a checkpoint's identity once it has cut a run short, so that the result never passes for a whole run's.
constexpr std::string_view kEndingBudget = "--time-budget, which ended the run,";

bool was_ended_by_budget(const Identity& identity) {
  return std::ranges::count(identity, kEndingBudget, &Identity::value_type::first) > 0;
}

void mark_ended_by_budget(Identity& identity, double seconds) {
  if (!was_ended_by_budget(identity)) identity.emplace_back(kEndingBudget, fmt::format("{}s", seconds));
}

void warn_of_missing(const Vocabulary& wanted, const Vocabulary& chosen, const std::string& file,
                     const JobHooks& hooks) {
  const WordIndex index(chosen);
  std::vector<std::string_view> missing;
  for (uint32_t row = 0; row < wanted.size(); ++row) {
    if (!index.find(wanted.word(row))) missing.push_back(wanted.word(row));
  }
  if (missing.empty()) return;
  hooks.say(Level::warning,
            "{}: {} of its {} words are not in the corpus and get no vector, the first being '{}'; "
            "`shardvec vocab --words` lists them",
            file, missing.size(), wanted.size(), missing.front());
}

void require_agreement(Transport& transport, uint64_t value, std::string_view complaint) {
  const std::vector<double> values = transport.gather(static_cast<double>(value >> 11));
  if (std::ranges::min(values) != std::ranges::max(values)) throw Error(std::string(complaint));
}

}  // namespace

TrainingJob::TrainingJob(const Pack& pack, const TrainRequest& request, const JobHooks& hooks)
    : pack_(pack), request_(request), hooks_(hooks), transport_(*hooks.transport), topology_(Topology::of_this_job()) {
  request.validate(transport_.ranks());
  if (!request.run.instruction_set.empty()) use_instruction_set(request.run.instruction_set);
  if (request.model.bootstrap) check_bootstrap();
  const std::string& earlier = request.init.empty() ? request.continue_from : request.init;
  if (!earlier.empty()) earlier_.emplace(earlier, request.model, request.run.threads);
  choose_lexicon();
  if (earlier_) {
    hooks.say(Level::info, "{} of the corpus's words start from {}", format_count(earlier_->shared_words(lexicon_)),
              earlier);
  }
}

void TrainingJob::check_bootstrap() const {
  constexpr uint64_t kFewDocuments = 30;
  const uint64_t documents = pack_.totals().documents;
  if (documents >= kFewDocuments) return;
  const std::string text = fmt::format(
      "{}: --bootstrap resamples documents, and the corpus has only {}; pack it with one document in each line or "
      "record",
      pack_.name(), documents);
  if (documents == 1) throw Error(text);
  hooks_.say(Level::warning, "{}", text);
}

void TrainingJob::choose_lexicon() {
  if (request_.fixed_words) {
    lexicon_ = adopt_words(pack_, *request_.fixed_words);
    return;
  }
  Vocabulary keep;
  if (!request_.keep_words.empty()) {
    for (const std::string& word : read_word_list(request_.keep_words)) keep.add(normalize_word(word, pack_.recipe()));
  }
  lexicon_ = choose_words(pack_, {.min_count = request_.model.min_count,
                                  .max_words = request_.model.max_vocab.value_or(kMaxWords),
                                  .keep = keep.empty() ? nullptr : &keep,
                                  .inherit = request_.continue_from.empty() ? nullptr : &earlier_->words()});
  if (!keep.empty()) warn_of_missing(keep, lexicon_.words, request_.keep_words, hooks_);
}

uint64_t TrainingJob::checkpoint_bytes() const {
  const uint64_t words = lexicon_.words.size();
  const uint64_t sum = request_.model.ensemble > 1 ? words * Table::row_bytes_for(request_.model.dim) : 0;
  return model_bytes(request_.model, words) + sum + lexicon_.words.letter_bytes() + 8 * words;
}

uint64_t TrainingJob::memory_bytes() const {
  constexpr uint64_t kProgramBytes = uint64_t{40} << 20;
  const uint64_t words = lexicon_.words.size();
  return transport_.ranks_on_node() *
         (kProgramBytes + checkpoint_bytes() + 24 * words + (earlier_ ? earlier_->bytes() : 0) +
          trainer_bytes(request_.model, request_.run, pack_, words, transport_.ranks()));
}

uint64_t TrainingJob::words_to_train() const {
  return lexicon_.tokens * request_.model.epochs * request_.model.ensemble;
}

double TrainingJob::trial(double seconds) const {
  const RunSettings& run = request_.run;
  const PinnedThreads pinned(topology_, run.threads, run.pinning);
  const Task task(pack_, lexicon_, request_.model);
  const Model model = starting_model(request_.model, lexicon_.words.size(), topology_, run.threads);
  TrainState state{.epochs = std::vector<Tally>(request_.model.epochs)};
  const Stopwatch stopwatch;
  make_trainer(task, model, run, single_rank())->run(state, {.should_pause = [&] {
                                                       return stopwatch.seconds() >= seconds;
                                                     }});
  return static_cast<double>(state.total().tokens) / stopwatch.seconds();
}

Identity TrainingJob::identity() const {
  uint64_t words = checksum(as_bytes(lexicon_.words.counts()));
  for (uint32_t row = 0; row < lexicon_.words.size(); ++row) words = checksum(lexicon_.words.word(row), words);
  Identity identity = identity_of(request_.model);
  if (request_.model.deterministic) identity.emplace_back("--instruction-set", current_instruction_set());
  if (request_.model.deterministic && request_.run.kernel == KernelChoice::reference)
    identity.emplace_back("--kernel", "reference");
  if (earlier_) identity.emplace_back("the starting vectors' checksum", checksum_text(earlier_->checksum()));
  identity.emplace_back("the corpus's checksum", checksum_text(pack_.totals().checksum));
  identity.emplace_back("the vocabulary's checksum", checksum_text(words));
  return identity;
}

void TrainingJob::resume(Model& model) {
  const Checkpoint checkpoint(folder_->file());
  const RunRecord& saved = checkpoint.record();
  if (was_ended_by_budget(saved.identity) && request_.time_budget > 0)
    mark_ended_by_budget(record_.identity, request_.time_budget);
  checkpoint.require_identity(record_.identity);
  model = starting_model(request_.model, lexicon_.words.size(), topology_, request_.run.threads);
  for (const Side side : kSides) checkpoint.load(side, model[side]);
  if (transport_.is_leader()) sum_ = checkpoint.load_sum();
  if (saved.positions != record_.positions || saved.state.epochs.size() != request_.model.epochs ||
      saved.member >= request_.model.ensemble) {
    fail_damaged(checkpoint.name(), "its progress and its settings disagree");
  }
  record_ = saved;
  ++record_.resumes;
  hooks_.say(Level::info, "resuming from {} at {:.1f}%", checkpoint.name(),
             100 * record_.share_done(record_.state.position) / request_.model.ensemble);
}

void TrainingJob::require_memory() const {
  const JobLimits& limits = job_limits();
  if (memory_bytes() > limits.memory_bytes) {
    fail(
        "{}: {} words at {} dimensions need {}{}, and {} is {}; raise --min-count, set --max-vocab, lower --dim, or "
        "ask for more memory",
        pack_.name(), format_count(lexicon_.words.size()), request_.model.dim, format_bytes(memory_bytes()),
        transport_.ranks_on_node() > 1 ? fmt::format(" for this node's {} ranks", transport_.ranks_on_node()) : "",
        limits.memory_from, format_bytes(limits.memory_bytes));
  }
}

std::optional<TrainResult> TrainingJob::run() {
  require_memory();
  const unsigned threads = request_.run.threads;
  const PinnedThreads pinned(topology_, threads, request_.run.pinning);
  record_.identity = identity();
  record_.positions = Schedule(request_.model, pack_.blocks().size()).positions();
  record_.state.epochs.resize(request_.model.epochs);
  Model model;
  if (!request_.checkpoint.empty()) {
    folder_.emplace(request_, hooks_, checkpoint_bytes());
    if (folder_->has_checkpoint()) resume(model);
  }
  uint64_t start = mix_bits(record_.state.position + record_.member * record_.positions);
  for (const auto& entry : record_.identity) start = checksum(entry.second, start);
  require_agreement(
      transport_, start,
      "the ranks see different corpora, settings or checkpoints; put the files where every node can read them");

  TrainResult result{.pinned = pinned.active()};
  const uint64_t tokens_before = record_.state.total().tokens;
  for (ModelSettings settings = request_.model;; ++record_.member, record_.state.position = 0) {
    settings.seed = request_.model.seed + record_.member;
    if (record_.state.position == 0) {
      model = {};
      model = starting_model(settings, lexicon_.words.size(), topology_, threads);
      if (earlier_) earlier_->copy_into(model, lexicon_, settings);
    }
    if (request_.model.ensemble == 1) earlier_.reset();
    result.huge_page_bytes = huge_page_bytes();
    if (!train_member(settings, model)) return std::nullopt;
    if (request_.model.ensemble == 1) break;
    model[kOutputSide] = {};
    if (transport_.is_leader()) {
      Matrix vectors = std::move(model[kInputSide]).into_matrix();
      if (sum_.rows() == 0) sum_ = Matrix(vectors.rows(), vectors.dim());
      add_aligned(sum_, vectors, threads);
    }
    if (record_.member + 1 == request_.model.ensemble) break;
  }
  if (request_.model.ensemble > 1) {
    normalize_rows(sum_, threads);
    result.vectors = std::move(sum_);
  } else {
    if (request_.wants_context) result.outputs = std::move(model[kOutputSide]);
    model[kOutputSide] = {};
    result.vectors = std::move(model[kInputSide]).into_matrix();
  }
  result.record = record_;
  result.tokens_since_resume = record_.state.total().tokens - tokens_before;
  for (const double bytes : transport_.gather(static_cast<double>(transport_.bytes_sent()))) {
    result.bytes_exchanged += static_cast<uint64_t>(bytes);
  }
  return result;
}

// What a time budget leaves for training, once this process's set-up and the writing of its results are taken off.
double TrainingJob::seconds_for_training() const {
  constexpr double kSlowBytesPerSecond = 200e6;
  const double writing = static_cast<double>(checkpoint_bytes()) / kSlowBytesPerSecond * (folder_ ? 2 : 1);
  const double spent_otherwise = request_.clock.seconds() - trained_here_;
  return std::max(request_.time_budget - spent_otherwise - std::min(writing + 0.2, request_.time_budget / 2), 1e-3);
}

void TrainingJob::end_at_time_budget() {
  const double epochs = static_cast<double>(record_.state.position) / static_cast<double>(pack_.blocks().size());
  hooks_.say(epochs < 1 ? Level::warning : Level::info, "--time-budget allowed {:.2f} of {} epochs{}", epochs,
             request_.model.epochs, epochs < 1 ? ", so part of the corpus was never read" : "");
  record_.state.position = record_.positions;
  mark_ended_by_budget(record_.identity, request_.time_budget);
}

bool TrainingJob::train_member(const ModelSettings& settings, const Model& model) {
  Stopwatch stopwatch;
  const Task task(pack_, lexicon_, settings);
  const std::unique_ptr<Trainer> trainer = make_trainer(task, model, request_.run, transport_);
  double allowed_seconds = 0;
  TrainControl control;
  control.least_progress = [&] {
    if (request_.time_budget == 0) return 0.0;
    return std::clamp(
        (record_.seconds + stopwatch.seconds()) / allowed_seconds * request_.model.ensemble - record_.member, 0.0, 1.0);
  };
  control.should_pause = [&] {
    return control.least_progress() >= 1 || (folder_ && (folder_->must_stop() || folder_->save_is_due()));
  };
  control.observe = [&](uint64_t position, const Tally& recent) {
    if (!hooks_.progress) return;
    const double done = record_.share_done(position) / request_.model.ensemble * static_cast<double>(words_to_train());
    hooks_.progress({"training", "words", static_cast<uint64_t>(done), words_to_train(), recent.mean_loss()});
  };

  TrainState& state = record_.state;
  while (state.position < record_.positions) {
    allowed_seconds = seconds_for_training();
    trainer->run(state, control);
    if (transport_.any(control.least_progress() >= 1) && state.position < record_.positions) end_at_time_budget();
    record_.seconds += stopwatch.seconds();
    trained_here_ += stopwatch.seconds();
    if (!is_finite(model[kInputSide], request_.run.threads) || !is_finite(model[kOutputSide], request_.run.threads))
      fail_diverged(settings);
    if (!folder_) continue;
    const bool finished = state.position == record_.positions && record_.member + 1 == request_.model.ensemble;
    const bool stopping = transport_.any(folder_->must_stop()) && !finished;
    folder_->save(record_, lexicon_.words, model, sum_, stopping);
    if (stopping) return false;
    stopwatch = {};
  }
  return true;
}

}  // namespace shardvec

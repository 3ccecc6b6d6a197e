#include "job/training_job.hpp"

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "job/replicas.hpp"
#include "job/samples.hpp"
#include "job/vectors/load_vectors.hpp"
#include "text/spelling/normalize.hpp"
#include "text/tables/lists.hpp"

namespace shardvec {
namespace {

void warn_of_missing(const Vocabulary& wanted, const Vocabulary& chosen, const std::string& file,
                     const JobHooks& hooks) {
  const WordIndex index(chosen);
  std::vector<std::string_view> missing;
  for (uint32_t row = 0; row < wanted.size(); ++row) {
    if (!index.find(wanted.word(row))) missing.push_back(wanted.word(row));
  }
  if (missing.empty()) return;
  hooks.say(
      Level::warning,
      "{}: {} of its {} words are not in the corpus and get no vector, the first being '{}'; check their spelling",
      file, missing.size(), wanted.size(), missing.front());
}

// An exact run goes on as it began, also on a processor that offers something better.
std::string instruction_set_for(const TrainRequest& request) {
  if (!request.run.instruction_set.empty() || !request.model.deterministic || !request.resumes())
    return request.run.instruction_set;
  const std::string saved = Checkpoint(request.checkpoint).setting("--instruction-set");
  return std::ranges::count(available_instruction_sets(), saved) > 0 ? saved : "";
}

}  // namespace

TrainingJob::TrainingJob(const Pack& pack, const TrainRequest& request, const JobHooks& hooks)
    : pack_(pack),
      request_(request),
      hooks_(hooks),
      run_(request.run),
      topology_(Topology::of_this_job()),
      instruction_set_(instruction_set_for(request)) {
  request.validate(hooks.transport->ranks());
  if (request.model.bootstrap) check_bootstrap();
  if (request.model.resamples > 0)
    hooks.say(Level::info, "each resample is a random half of the {}", stretches_for(pack, 2).in_words());
  const std::string& earlier = request.init.empty() ? request.continue_from : request.init;
  if (!earlier.empty())
    earlier_.emplace(earlier, std::make_shared<Vectors>(load_for_training(earlier, request.run.threads, hooks)),
                     request.model);
  if (request.start) earlier_.emplace("the given vectors", request.start, request.model);
  if (earlier_) start_ = earlier_->provenance();
  choose_lexicon();
  layout_ = SubwordLayout(lexicon_.words, request.model);
  settle_identity();
  run_.replicas = choose_replicas(*this);
  if (earlier_) {
    hooks.say(Level::info, "{} of the corpus's words start from {}", format_count(earlier_->shared_words(lexicon_)),
              earlier_->name());
    if (earlier_->loses_ngrams_in(layout_))
      hooks.say(Level::warning,
                "{}: its n-grams are left out; to keep them, give ⟦subwords⟧ with its ⟦minn⟧, ⟦maxn⟧ and ⟦buckets⟧",
                earlier_->name());
  }
}

void TrainingJob::check_bootstrap() const {
  constexpr uint64_t kFewDocuments = 30;
  const uint64_t documents = pack_.totals().documents;
  if (documents >= kFewDocuments) return;
  const std::string text = fmt::format(
      "{}: ⟦bootstrap⟧ resamples documents, and the corpus has only {}; pack it with one document in each line or "
      "record",
      pack_.name(), documents);
  if (documents == 1) throw Error(text);
  hooks_.say(Level::warning, "{}", text);
}

void TrainingJob::choose_lexicon() {
  if (request_.fixed_words) {
    lexicon_ = adopt_words(pack_, *request_.fixed_words, request_.kept_shares);
    return;
  }
  Vocabulary keep;
  if (!request_.keep_words.empty()) {
    for (const std::string& word : read_words(request_.keep_words, {}, hooks_))
      keep.add(normalize_word(word, pack_.recipe()));
  }
  lexicon_ = choose_words(pack_, {.min_count = request_.model.min_count,
                                  .max_words = request_.model.max_vocab.value_or(kMaxWords),
                                  .keep = keep.empty() ? nullptr : &keep,
                                  .inherit = earlier_ && request_.init.empty() ? &earlier_->words() : nullptr});
  if (!keep.empty()) warn_of_missing(keep, lexicon_.words, request_.keep_words, hooks_);
}

void TrainingJob::settle_identity() {
  uint64_t words = checksum(as_bytes(lexicon_.words.counts()));
  for (uint32_t row = 0; row < lexicon_.words.size(); ++row) words = checksum(lexicon_.words.word(row), words);
  if (!lexicon_.kept_shares.empty()) words = checksum(as_bytes(std::span(lexicon_.kept_shares)), words);
  identity_ = identity_of(request_.model);
  if (request_.model.deterministic) identity_.emplace_back("--instruction-set", current_instruction_set());
  if (request_.model.deterministic && request_.run.kernel == KernelChoice::reference)
    identity_.emplace_back("--kernel", "reference");
  if (earlier_) identity_.emplace_back("the starting vectors' checksum", checksum_text(earlier_->checksum()));
  identity_.emplace_back("the corpus's checksum", checksum_text(pack_.totals().checksum));
  if (const std::span keys = pack_.groups().keys; !keys.empty())
    identity_.emplace_back("the checksum of --resample-by's field", checksum_text(checksum(as_bytes(keys))));
  identity_.emplace_back("the vocabulary's checksum", checksum_text(words));
}

Model TrainingJob::starting_model(const ModelSettings& settings, const Topology& topology, unsigned threads) const {
  Model model = shardvec::starting_model(settings, layout_.composition(), topology, threads);
  if (earlier_) earlier_->copy_into(model, lexicon_, layout_, request_.model);
  return model;
}

}  // namespace shardvec

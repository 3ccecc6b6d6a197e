#include "shardvec/packing.hpp"

#include "api/boundary.hpp"
#include "core/json.hpp"
#include "corpus_tools/document_packer.hpp"
#include "corpus_tools/selection.hpp"
#include "job/vectors/describe_file.hpp"
#include "text/tables/conditions.hpp"

namespace shardvec::api {
namespace {

PackSettings pack_settings(const PackOptions& options) {
  PackSettings settings;
  settings.tokenizer.kind = options.whitespace_tokenizer ? TokenizerKind::whitespace : TokenizerKind::words;
  settings.tokenizer.keep_case = options.keep_case && !options.whitespace_tokenizer;
  if (options.text_field != PackOptions().text_field) settings.read.text_fields = {options.text_field};
  settings.min_count = options.min_count;
  if (options.memory_bytes > 0) settings.memory_bytes = options.memory_bytes;
  if (options.threads > 0) settings.threads = options.threads;
  return with_settings(options.settings, settings);
}

PackSummary summary_of(const PackAccount& account) {
  PackSummary summary{account.documents, account.sentences, account.tokens, account.words, {}};
  for (const PackNote& note : account.notes)
    summary.notes.push_back(with_keys(fmt::format("{}: {}", note.description, note.count)));
  return summary;
}

}  // namespace

PackSummary pack(const std::vector<std::string>& inputs, const Path& output, const PackOptions& options) {
  return for_caller(
      [&] { return summary_of(pack_files(inputs, output, pack_settings(options), hooks_for(options.monitor))); });
}

struct Packer::State {
  State(const Path& path, const PackSettings& settings, const Hooks& hooks)
      : output(path, hooks), packer(output.file(), settings, hooks.progress) {}

  PackOutput output;
  DocumentPacker packer;
};

Packer::Packer(const Path& output, const PackOptions& options) {
  for_caller([&] {
    PackSettings settings = pack_settings(options);
    Settings others = options.settings;
    for (const char* name : {"keep_field", "where", "strip_markup", "join_lines", "skip_bad"}) others.erase(name);
    refuse_unused(settings.read, others, "is for text files; prepare the documents before packing them");
    default_temp_dir(settings, output);
    state_ = std::make_unique<State>(output, settings, hooks_for(options.monitor));
  });
}

Packer::Packer(Packer&&) noexcept = default;
Packer& Packer::operator=(Packer&&) noexcept = default;
Packer::~Packer() = default;

std::vector<std::string> Packer::fields_of(const Settings& settings) {
  return for_caller([&] {
    const ReadSettings read = with_settings<PackSettings>(settings).read;
    const Conditions conditions(read.filters);
    std::vector<std::string> fields = read.kept_fields;
    fields.insert(fields.end(), conditions.fields().begin(), conditions.fields().end());
    return fields;
  });
}

size_t Packer::add_texts(std::span<const std::string> texts, FieldRows fields) {
  return for_caller([&] { return state_->packer.add_texts(texts, fields); });
}

size_t Packer::add_sentences(std::span<const std::vector<std::string>> sentences, FieldRows fields) {
  return for_caller([&] { return state_->packer.add_sentences(sentences, fields); });
}

PackSummary Packer::finish() {
  return for_caller([&] { return summary_of(state_->output.commit(state_->packer.finish())); });
}

PackSummary merge(const std::vector<std::string>& packs, const Path& output, const Settings& settings,
                  const Monitor& monitor) {
  return for_caller([&] {
    return summary_of(merge_files(packs, output, with_settings<MergeSettings>(settings).pack, hooks_for(monitor)));
  });
}

PackSummary join_phrases(const Path& corpus, const Path& output, const Settings& settings, const Monitor& monitor) {
  return for_caller([&] {
    const auto join = with_settings<JoinSettings>(settings);
    return summary_of(pack_phrases(corpus, output, join.request, join.resources, hooks_for(monitor)));
  });
}

std::vector<std::pair<std::string, uint64_t>> word_counts(const Path& corpus, uint64_t min_count,
                                                          const std::vector<std::string>& where,
                                                          const Monitor& monitor) {
  const Vocabulary words = for_caller([&] {
    Pack pack(corpus);
    select_documents(pack, where, hooks_for(monitor));
    return pack.vocabulary(min_count);
  });
  std::vector<std::pair<std::string, uint64_t>> counts;
  for (uint32_t row = 0; row < words.size(); ++row) counts.emplace_back(words.word(row), words.count(row));
  return counts;
}

std::string describe(const Path& path, bool verify) {
  return for_caller([&] { return json_text(describe_file(path, verify, job_limits().cpus)); });
}

}  // namespace shardvec::api

#include "job/vectors/describe_file.hpp"

#include "core/bytes.hpp"
#include "core/json.hpp"
#include "job/checkpoint_folder.hpp"
#include "job/corpus/kept_fields.hpp"
#include "job/report.hpp"
#include "job/vectors/load_vectors.hpp"
#include "vectors/model_file.hpp"

namespace shardvec {
namespace {

Json describe_pack(const Path& path, bool verify, unsigned threads) {
  const Pack pack(path);
  if (verify) pack.verify(threads);
  const PackTotals& totals = pack.totals();
  return {{"kind", "pack"},
          {"format_version", pack.version()},
          {"tokens", totals.tokens},
          {"sentences", totals.sentences},
          {"documents", totals.documents},
          {"empty_documents", pack.records() - totals.documents},
          {"vocabulary", totals.words},
          {"blocks", pack.blocks().size()},
          {"bytes", pack.bytes()},
          {"bytes_per_token",
           static_cast<double>(pack.bytes()) / static_cast<double>(std::max<uint64_t>(totals.tokens, 1))},
          {"checksum", checksum_text(totals.checksum)},
          {"fields", summarize_fields(pack)},
          {"recipe", recipe_json(pack)}};
}

Json describe_checkpoint(const Path& path, bool verify) {
  const Checkpoint checkpoint(path);
  if (verify) checkpoint.verify();
  const RunRecord& record = checkpoint.record();
  Json identity = Json::object();
  for (const auto& [name, value] : record.identity) identity[name] = value;
  return {{"kind", "checkpoint"},
          {"format_version", checkpoint.version()},
          {"vocabulary", checkpoint.word_count()},
          {"dim", checkpoint.dim()},
          {"bytes", checkpoint.bytes()},
          {"runs_done", runs_done(path, verify)},
          {"tokens_read", record.state.total().tokens},
          {"train_seconds", record.seconds},
          {"resumes", record.resumes},
          {"identity", identity}};
}

Json describe_vectors(const Path& path, bool verify, unsigned threads) {
  if (verify && starts_with_magic(path, kModelKind)) ModelFile(path).verify();
  ReadNotes notes;
  const Vectors vectors = load_vectors(path, {.threads = threads, .wants_outputs = true}, {}, &notes);
  std::error_code no_size;
  const uintmax_t bytes = std::filesystem::file_size(path, no_size);
  return {{"kind", "vectors"},
          {"format", vector_format_names()[static_cast<size_t>(notes.format)]},
          {"vocabulary", vectors.words.size()},
          {"dim", vectors.matrix.dim()},
          {"subwords", vectors.subwords != nullptr},
          {"context", vectors.context.rows() > 0},
          {"resamples", vectors.resamples.size()},
          {"checksum", checksum_text(vectors.provenance.checksum)},
          {"record", parse_record(vectors.provenance.record)},
          {"bytes", no_size ? Json() : Json(bytes)},
          {"repeated_words", notes.repeated_words},
          {"repaired_words", notes.repaired_words}};
}

}  // namespace

Json describe_file(const Path& path, bool verify, unsigned threads) {
  Json fields;
  if (Pack::is_pack(path)) {
    fields = describe_pack(path, verify, threads);
  } else {
    fields =
        Checkpoint::is_checkpoint(path) ? describe_checkpoint(path, verify) : describe_vectors(path, verify, threads);
  }
  if (verify) fields["verified"] = true;
  return fields;
}

}  // namespace shardvec

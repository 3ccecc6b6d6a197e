#include "job/vectors/load_vectors.hpp"

#include <algorithm>
#include <cerrno>
#include <numeric>
#include <set>

#include "analysis/ensemble.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "files/streams.hpp"
#include "job/checkpoint_folder.hpp"
#include "job/delivery.hpp"
#include "job/samples.hpp"
#include "job/vectors/run_files.hpp"
#include "machine/limits.hpp"
#include "model/checkpoint.hpp"
#include "model/subword_layout.hpp"
#include "text/text_files.hpp"
#include "vectors/model_file.hpp"

namespace shardvec {
namespace {

Vectors checkpoint_vectors(const Path& path, const VectorReadSettings& settings, bool is_raw) {
  const Checkpoint checkpoint(path);
  const ModelSettings all = checkpoint.settings();
  if (checkpoint.record().member >= all.ensemble) {
    Vectors whole = ModelFile(sample_file_in(Path(checkpoint.name()).parent_path(), 0)).read(settings);
    whole.provenance = {};
    return whole;
  }
  const bool averages = !is_raw && all.ensemble > 1 && runs_done(path) >= all.ensemble;
  const bool has_outputs = (settings.wants_outputs && !averages) || (!is_raw && all.add_context) || all.blend;
  const uint64_t bytes =
      checkpoint.table_bytes(kInputSide) * (averages ? 2 : 1) + (has_outputs ? checkpoint.table_bytes(kOutputSide) : 0);
  if (bytes > settings.memory_bytes) {
    fail<OutOfMemory>("{}: its vectors need {}, and the job has {}; ask for more memory", checkpoint.name(),
                      format_bytes(bytes), format_bytes(settings.memory_bytes));
  }
  Vectors vectors{checkpoint.words(), averages ? checkpoint.load_sum() : Matrix()};
  const SubwordLayout layout(vectors.words, all);
  const auto rows_of = [&](const Checkpoint& saved) {
    Model model = saved.load(std::span(kSides).first(has_outputs ? kSides.size() : 1), settings.threads);
    if (layout.composition() != model.composition) fail_damaged(saved.name(), "its n-grams and its words disagree");
    ModelSettings own = all.of_member(saved.record().member);
    if (is_raw) own.add_context = own.center = false;
    return finish_model(model, own, layout, settings.wants_outputs && !averages ? &vectors : nullptr, settings.threads);
  };
  Matrix rows = rows_of(checkpoint);
  if (averages && vectors.matrix.rows() == 0) vectors.matrix = Matrix(rows.rows(), rows.dim());
  for (uint32_t member = checkpoint.record().member + 1; averages; ++member) {
    add_aligned(vectors.matrix, rows, settings.threads, vectors.words.size());
    if (member == all.ensemble) break;
    rows = rows_of(Checkpoint(member_file_in(path, member)));
  }
  if (!averages) vectors.matrix = std::move(rows);
  ModelSettings delivered = all;
  if (!averages) delivered.ensemble = 1;
  if (is_raw) std::tie(delivered.center, delivered.smooth) = std::pair(false, 0);
  deliver(vectors, delivered, layout, settings.threads);
  return vectors;
}

// Of the files in an archive.
bool may_hold_vectors(std::string_view member) {
  return ending_in({".bin", ".vec", ".txt", ".glove", ".csv"})(member) && !is_read_me(member);
}

bool is_plain_file(const Path& path) {
  std::error_code ignored;
  return !is_stream(path) && is_regular_file(path, ignored);
}

// It is believed only if the file's bytes are those that it was written with.
std::unique_ptr<ModelFile> companion_of(const Path& path, const Hooks& hooks) {
  if (!is_plain_file(path) || !is_plain_file(companion_path(path))) return nullptr;
  auto companion = std::make_unique<ModelFile>(companion_path(path));
  const std::vector<std::string> files = with_word_lists(std::array{path.string()});
  const File file = File::open(path);
  if (companion->describes() ==
      checksum_of_file(file, files.size() > 1 && is_plain_file(files[1]) ? checksum_of_file(File::open(files[1])) : 0))
    return companion;
  hooks.say(Level::warning, "{}: is of other vectors, by its checksum, and is ignored; remove it",
            companion_path(path).string());
  return nullptr;
}

// Those under the names that a --report is given beside vectors.
std::vector<Json> reports_beside(const Path& path) {
  std::vector<Json> reports;
  const Path of_sweep = path.stem() == "vectors" ? path.parent_path() / "report.json" : "";
  for (const Path& report : {Path(path).replace_extension(".json"), Path(path).concat(".report.json"), of_sweep}) {
    if (report != path && is_plain_file(report)) reports.push_back(parse_record(read_whole_file(report)));
  }
  return reports;
}

// A report of release 1.1 has no checksum, and is judged by its shape.
bool is_record_of(const Json& report, const Vectors& vectors) {
  if (checksum_in(report) != 0) return checksum_in(report) == vectors.provenance.checksum;
  if (!is_training_report(report)) return report.contains("method") && report.contains("inputs");
  return report.value("vocabulary", Json()) == vectors.words.size() &&
         report["settings"].value("dim", Json()) == vectors.matrix.dim();
}

Vectors foreign_vectors(const Path& path, VectorReadSettings settings, const Hooks& hooks, ReadNotes& notes) {
  settings.word_list = [&](VectorFormat format) -> std::optional<std::string> {
    const Path list = word_list_path(path, format);
    return path != "-" && is_plain_file(list) ? std::optional(read_text_file(list)) : std::nullopt;
  };
  const std::unique_ptr<ModelFile> companion = companion_of(path, hooks);
  const std::vector<Json> reports = companion || !is_plain_file(path) ? std::vector<Json>() : reports_beside(path);
  // Only all the rows can tell whether a report is theirs.
  if (!reports.empty()) settings.limit = UINT32_MAX;
  Vectors vectors = read_vectors(open_decompressed(path, may_hold_vectors), settings, &notes);
  if (companion && notes.repeated_words == 0) companion->add_to(vectors, settings);
  if (companion) vectors.provenance = companion->provenance();
  if (!companion && vectors.words.size() + notes.repeated_words < settings.limit)
    vectors.provenance.checksum = vectors.checksum();
  const auto own = std::ranges::find_if(reports, [&](const Json& report) { return is_record_of(report, vectors); });
  if (own != reports.end()) vectors.set_record(*own);
  return vectors;
}

Vectors model_vectors(const Path& path, const VectorReadSettings& settings) {
  const ModelFile model(path);
  const std::set<std::string> distinct(settings.only_words.begin(), settings.only_words.end());
  constexpr size_t kFewWords = 16;
  if (!distinct.empty() && distinct.size() <= kFewWords) {
    Vectors few = model.read_words(std::vector(distinct.begin(), distinct.end()));
    const auto is_there = [&](uint32_t row) { return has_vector(few.matrix.row(row)); };
    keep_rows(few, is_there);
    if (few.words.size() == distinct.size()) return few;
  }
  return model.read(settings);
}

}  // namespace

Vectors load_for_training(const Path& path, unsigned threads, const Hooks& hooks) {
  const VectorReadSettings settings = {
      .memory_bytes = job_limits().memory_bytes, .threads = threads, .wants_outputs = true};
  return Checkpoint::is_checkpoint(path) ? checkpoint_vectors(path, settings, true)
                                         : load_vectors(path, settings, hooks);
}

Vectors load_vectors(const Path& file, VectorReadSettings settings, const Hooks& hooks, ReadNotes* wanted_notes) {
  settings.memory_bytes = std::min(settings.memory_bytes, job_limits().memory_bytes);
  settings.progress = hooks.progress;
  const std::vector<std::string> runs = expand_run_folders(std::array{file.string()}, hooks);
  if (runs.size() > 1)
    fail("{}: the folder holds {} runs, and only one is wanted; name one, such as {}", file.string(), runs.size(),
         runs[0]);
  const std::string& path = runs[0];
  ReadNotes own_notes;
  ReadNotes& notes = wanted_notes != nullptr ? *wanted_notes : own_notes;
  Vectors vectors;
  if (Checkpoint::is_checkpoint(path)) {
    vectors = checkpoint_vectors(path, settings, false);
    vectors.provenance.checksum = vectors.checksum();
  } else if (starts_with_magic(path, kModelKind)) {
    vectors = model_vectors(path, settings);
    notes.format = VectorFormat::svv;
  } else {
    vectors = foreign_vectors(path, settings, hooks, notes);
  }
  if (vectors.words.size() > settings.limit) keep_rows(vectors, [&](uint32_t row) { return row < settings.limit; });
  vectors.provenance.name = path;
  hooks.say(Level::detail, "{}: {} words of {} dimensions", path, format_count(vectors.words.size()),
            vectors.matrix.dim());
  if (notes.repeated_words > 0) {
    hooks.say(Level::warning, "{}: rows dropped because an earlier row has the same word: {}", path,
              format_count(notes.repeated_words));
  }
  if (notes.has_total) hooks.say(Level::warning, "{}: its last row is left out, as the total of the others", path);
  if (notes.repaired_words > 0) {
    hooks.say(Level::warning, "{}: words respelt because they hold white space or bytes that are not UTF-8: {}", path,
              format_count(notes.repaired_words));
  }
  return vectors;
}

WordSpace load_space(const std::string& path, VectorReadSettings settings, const Hooks& hooks) {
  Vectors vectors = load_vectors(path, std::move(settings), hooks);
  const uint32_t rows = vectors.words.size();
  WordSpace space(std::move(vectors), path);
  if (const uint32_t missing = rows - space.words().size(); missing > 0)
    hooks.say(Level::warning, "{}: words left out because they have no vector, only zeros or NaN: {}", path,
              format_count(missing));
  return space;
}

}  // namespace shardvec

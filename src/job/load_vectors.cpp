#include "job/load_vectors.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <numeric>

#include "core/error.hpp"
#include "core/text.hpp"
#include "job/subword_layout.hpp"
#include "machine/limits.hpp"
#include "model/checkpoint.hpp"
#include "text/text_files.hpp"

namespace shardvec {
namespace {

Vectors checkpoint_vectors(const Path& path, const VectorReadSettings& settings) {
  const Checkpoint checkpoint(path);
  const uint64_t bytes = checkpoint.table_bytes(kInputSide);
  if (bytes > settings.memory_bytes) {
    fail<OutOfMemory>("{}: its vectors need {}, and the job has {}; ask for more memory", checkpoint.name(),
                      format_bytes(bytes), format_bytes(settings.memory_bytes));
  }
  Vocabulary words = checkpoint.words();
  Model model = checkpoint.load(std::array{kInputSide}, settings.threads);
  const SubwordLayout layout(words, checkpoint.settings());
  if (layout.composition() != model.composition) fail_damaged(checkpoint.name(), "its n-grams and its words disagree");
  Vectors vectors = layout.split(std::move(words), model.take_vectors(layout.ngram_rows()));
  if (settings.limit >= vectors.words.size()) return vectors;
  std::vector<uint32_t> first_rows(settings.limit);
  std::iota(first_rows.begin(), first_rows.end(), 0U);
  Vectors first = take_rows(vectors, first_rows);
  first.subwords = vectors.subwords;
  return first;
}

// Of the files in an archive.
bool may_hold_vectors(std::string_view member) {
  return ending_in({".bin", ".vec", ".txt", ".glove", ".csv"})(member) && !is_read_me(member);
}

}  // namespace

Vectors load_vectors(const Path& path, VectorReadSettings settings, ReadNotes* notes) {
  settings.memory_bytes = std::min(settings.memory_bytes, job_limits().memory_bytes);
  if (Checkpoint::is_checkpoint(path)) return checkpoint_vectors(path, settings);
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    fail("{}: it is a folder that holds no checkpoint; name a vector file, or the folder given to --checkpoint",
         path.string());
  }
  settings.word_list = [&](VectorFormat format) -> std::optional<std::string> {
    const Path list = word_list_path(path, format);
    std::error_code ignored;
    return path != "-" && exists(list, ignored) ? std::optional(read_text_file(list)) : std::nullopt;
  };
  return read_vectors(open_decompressed(path, may_hold_vectors), settings, notes);
}

Vectors load_every_row(const std::string& path, VectorReadSettings settings, const Hooks& hooks) {
  ReadNotes notes;
  settings.progress = hooks.progress;
  Vectors vectors = load_vectors(path, std::move(settings), &notes);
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
  Vectors vectors = load_every_row(path, std::move(settings), hooks);
  const uint32_t rows = vectors.words.size();
  WordSpace space(std::move(vectors), path);
  if (const uint32_t missing = rows - space.words().size(); missing > 0)
    hooks.say(Level::warning, "{}: words left out because they have no vector, only zeros or NaN: {}", path,
              format_count(missing));
  return space;
}

RunSeries runs_in_files(std::vector<std::string> paths, unsigned threads, Hooks hooks) {
  for (const std::string& path : paths) {
    if (path != "-" && ::access(path.c_str(), R_OK) != 0) fail_system(path, "read it", errno);
  }
  const size_t count = paths.size();
  return {count, [paths = std::move(paths), threads, hooks = std::move(hooks)](size_t run) {
            return load_space(paths[run], {.threads = threads}, hooks);
          }};
}

}  // namespace shardvec

#include "corpus_tools/pack_text.hpp"

#include <sched.h>

#include "core/parallel.hpp"
#include "corpus_tools/records/chunk_reader.hpp"
#include "corpus_tools/symbol_output.hpp"
#include "corpus_tools/tokenizer.hpp"
#include "machine/topology.hpp"
#include "text/strings.hpp"
#include "text/text_files.hpp"

namespace shardvec {
namespace {

void add_abbreviations(std::span<const std::string> entries, std::string_view source, std::set<std::string>& words) {
  for (std::string_view entry : entries) {
    const std::string_view text = trim(entry.substr(0, entry.find('#')));
    const std::vector<std::string> found = abbreviated_words(text);
    words.insert(found.begin(), found.end());
    if (found.empty() && !split_into_words(text, {}).empty()) {
      fail("{}: '{:.60}' is several words with no full stop; write one abbreviation a line", source, entry);
    }
  }
}

// Under OMP_PROC_BIND a thread has one CPU, which all the decoders that it starts would inherit.
class FreedThread {
 public:
  FreedThread() : is_bound_(!bound_cpus().empty() && ::sched_getaffinity(0, sizeof own_, &own_) == 0) {
    if (is_bound_) free_first_thread();
  }
  FreedThread(const FreedThread&) = delete;
  ~FreedThread() {
    if (is_bound_) ::sched_setaffinity(0, sizeof own_, &own_);
  }

 private:
  cpu_set_t own_ = {};
  bool is_bound_;
};

// Of several failures, the one reported is the earliest in the input, whatever the timing. Cancelling comes first.
void count_tokens(ChunkReader& reader, WordCounter& counter, RecordLogs& logs, PackRun& run) {
  std::mutex mutex;
  std::exception_ptr failure;
  uint64_t failed_chunk = UINT64_MAX;
  parallel_for(run.resources.threads, run.resources.threads, [&](size_t lane_index) {
    const auto lane = static_cast<unsigned>(lane_index);
    const FreedThread freed;
    Chunk chunk;
    ChunkTokenizer tokenizer(run.settings, [&](auto tokens) { counter.add(lane, chunk.index, tokens); });
    bool is_reporting = false;
    try {
      while (reader.next(chunk)) {
        tokenizer.tokenize(chunk);
        counter.close_chunk(lane);
        logs.add(chunk.index, chunk.name, tokenizer.log());
        const std::lock_guard lock(mutex);
        is_reporting = true;
        if (run.progress && failed_chunk > 0) run.progress(reader.progress());
        is_reporting = false;
      }
    } catch (...) {
      const std::lock_guard lock(mutex);
      const uint64_t position = is_reporting ? 0 : chunk.index;
      if (position < failed_chunk) failure = std::current_exception();
      failed_chunk = std::min(failed_chunk, position);
      reader.stop_at(position);
    }
    const std::lock_guard lock(mutex);
    run.notes.merge(tokenizer.notes());
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

void prepare_tokenizer(TokenizerSettings& tokenizer, Notes& notes) {
  const std::string& file = tokenizer.abbreviations_file;
  if (tokenizer.kind == TokenizerKind::whitespace) {
    if (tokenizer.numbers != Treatment::keep || tokenizer.urls != Treatment::keep)
      fail<UsageError>("⟦numbers⟧ and ⟦urls⟧ need ⟦tokenizer⟧ words; `whitespace` keeps every token as it is");
    if (!tokenizer.language.empty() || !file.empty() || !tokenizer.abbreviations.empty())
      fail<UsageError>(
          "⟦language⟧ and ⟦abbreviations⟧ need ⟦tokenizer⟧ words; `whitespace` takes a line as a sentence");
  }
  std::set<std::string> words;
  if (!file.empty()) add_abbreviations(split_lines(read_text_file(file)), file, words);
  if (!file.empty() && words.empty()) fail("{}: the list is empty; write one abbreviation a line", file);
  add_abbreviations(tokenizer.abbreviations, "⟦abbreviations⟧", words);
  tokenizer.abbreviations.assign(words.begin(), words.end());
  if (tokenizer.language.empty()) return;
  tokenizer.language = language_code(tokenizer.language);
  if (words.empty() && abbreviations_of_language(tokenizer.language).empty())
    notes.add("unlisted_languages", 1, [&] { return tokenizer.language; });
}

PackAccount pack_text(std::span<const std::string> inputs, const File& output, const PackSettings& settings,
                      const ProgressCallback& progress) {
  PackRun run = {output, name_inputs(inputs), settings, progress};
  prepare_tokenizer(run.settings.tokenizer, run.notes);
  ChunkReader reader(inputs, settings.read, &output, run.resources.threads, run.resources.decoder_bytes);
  auto counter = std::make_unique<WordCounter>(run.resources);
  RecordLogs logs(run);
  count_tokens(reader, *counter, logs, run);
  reader.finish(run.account, run.notes);
  write_counted(std::move(counter), logs, Origin::of(inputs, settings.read, run.account), run);
  return run.finish();
}

std::vector<std::string> preview_text(std::span<const std::string> inputs, PackSettings settings, size_t sentences,
                                      std::vector<PackNote>& notes) {
  Notes all;
  prepare_tokenizer(settings.tokenizer, all);
  ChunkReader reader(inputs, settings.read);
  std::vector<std::string> lines;
  std::string line;
  ChunkTokenizer tokenizer(settings, [&](std::span<const std::string_view> tokens) {
    for (const std::string_view token : tokens) {
      if (!is_end(token)) {
        line.append(line.empty() ? "" : " ").append(token);
      } else if (!line.empty()) {
        lines.push_back(std::exchange(line, {}));
      }
    }
  });
  // A text may be one endless line.
  constexpr size_t kLongestLine = 1 << 20;
  for (Chunk chunk; lines.size() < sentences && line.size() < kLongestLine && reader.next(chunk);) {
    tokenizer.tokenize(chunk);
  }
  if (!line.empty()) lines.push_back(line);
  lines.resize(std::min(lines.size(), sentences));
  PackAccount ignored;
  all.merge(tokenizer.notes());
  reader.finish(ignored, all);
  notes = all.list();
  return lines;
}

}  // namespace shardvec

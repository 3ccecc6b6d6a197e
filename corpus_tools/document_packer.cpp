#include "corpus_tools/document_packer.hpp"

#include <deque>

#include "core/parallel.hpp"
#include "corpus_tools/symbol_output.hpp"
#include "corpus_tools/tokenizer.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

constexpr const char* kPushedName = "documents";
constexpr size_t kPushedChunkBytes = size_t{256} << 10;
constexpr size_t kPushedChunksPerThread = 4;

// A chunk's worth of documents of one kind, copied, so that small batches cost no more than large ones.
struct PushedDocuments {
  bool are_tokens = false;
  std::string bytes = {};
  std::vector<size_t> bounds = {0};    // of each text or token
  std::vector<size_t> sizes = {};      // of each document, in texts or tokens
  std::vector<uint64_t> numbers = {};  // of each document, among all that were given
  RecordLog log = {};
  size_t field_bytes = 0;

  bool is_full() const {
    return bytes.size() + field_bytes + (bounds.size() + sizes.size()) * sizeof(size_t) >= kPushedChunkBytes;
  }
  std::string_view item(size_t at) const { return {bytes.data() + bounds[at], bounds[at + 1] - bounds[at]}; }

  // The chunk's own text is an empty line for each document, so that a place in a note is a document's number.
  void extract(std::string_view lines, Documents& documents) const {
    for (size_t at = 0; at < numbers.size(); ++at) {
      documents.begin(lines.substr(numbers[at] - numbers.front(), 0));
      documents.add(item(at));
      documents.end();
    }
  }
};

// Those that can be words, and the end of each document.
std::vector<std::string_view> usable_tokens(const PushedDocuments& pushed, Notes& notes) {
  static constexpr std::array<char, 1 + kTokenPadding> kEnd = {kDocumentMark};
  std::vector<std::string_view> tokens;
  for (size_t document = 0, at = 0; document < pushed.sizes.size(); ++document) {
    const auto place = [&] { return fmt::format("{}:{}", kPushedName, pushed.numbers[document]); };
    for (const size_t end = at + pushed.sizes[document]; at < end; ++at) {
      const std::string_view token = pushed.item(at);
      if (token.size() > kMaxWordBytes) {
        notes.add("long_tokens", 1, place);
      } else if (token.empty() || std::ranges::any_of(token, [](char byte) { return byte == '\n' || byte == '\r'; })) {
        notes.add("unusable_tokens", 1, place);
      } else {
        tokens.push_back(token);
      }
    }
    tokens.emplace_back(kEnd.data(), 1);
  }
  return tokens;
}

std::span<const std::string> row_of(DocumentPacker::FieldRows fields, size_t document) {
  return fields.empty() ? std::span<const std::string>() : fields[document];
}

}  // namespace

class DocumentPacker::State {
 public:
  State(const File& output, PackSettings settings, ProgressCallback progress)
      : run_{output, kPushedName, std::move(settings), std::move(progress)} {
    prepare_tokenizer(run_.settings.tokenizer, run_.notes);
    for (unsigned number = 0; number < run_.resources.threads; ++number) lanes_.emplace_back(*this, number);
  }

  void check_fields(FieldRows fields, size_t documents) const {
    const size_t wanted = logs_.fields().size() + conditions_.fields().size();
    const auto fits = [&](const std::vector<std::string>& row) { return row.size() == wanted; };
    if ((fields.empty() && wanted == 0) || (fields.size() == documents && std::ranges::all_of(fields, fits))) return;
    fail<UsageError>(
        "each document needs a value for each of the {} fields of ⟦keep-field⟧ and ⟦where⟧; a missing one is empty",
        wanted);
  }

  // Returns whether the document meets the conditions.
  bool add(std::span<const std::string> items, bool are_tokens, std::span<const std::string> row) {
    const std::span<const std::string> values = row.first(logs_.fields().size());
    if (!accepts(row.subspan(values.size()))) {
      ++documents_;
      return false;
    }
    if (pending_.empty() || pending_.back().is_full() || pending_.back().are_tokens != are_tokens) {
      if (pending_.size() == kPushedChunksPerThread * lanes_.size()) count_pending();
      pending_.push_back({.are_tokens = are_tokens});
    }
    PushedDocuments& pushed = pending_.back();
    for (const std::string& item : items) {
      const std::span<char> added = std::span(pushed.bytes.append(item)).last(item.size());
      // In a caller's string, a zero is a character like any other that ends a line.
      std::ranges::replace(added, '\0', '\r');
      if (!std::ranges::all_of(added, is_ascii))
        pass_over_stray_bytes(added, run_.settings.read, run_.notes,
                              [&](size_t) { return fmt::format("{}:{}", kPushedName, documents_ + 1); });
      pushed.bounds.push_back(pushed.bytes.size());
    }
    pushed.sizes.push_back(items.size());
    pushed.numbers.push_back(documents_ + 1);
    for (const std::string& value : values) pushed.field_bytes += value.size() + 1;
    pushed.log.keep(values);
    pushed.log.end(true);
    ++documents_;
    has_text_ |= !are_tokens;
    return true;
  }

  PackAccount finish() {
    count_pending();
    for (Lane& lane : lanes_) run_.notes.merge(lane.tokenizer.notes());
    lanes_.clear();
    // Queries are spelt by the pack's tokenizer, which must not change what no tokenizer made.
    if (!has_text_) run_.settings.tokenizer = {.kind = TokenizerKind::whitespace};
    const Origin origin = Origin::of(std::array{std::string(kPushedName)}, run_.settings.read, run_.account);
    write_counted(std::move(counter_), logs_, origin, run_);
    return run_.finish();
  }

 private:
  struct Lane {
    Lane(State& state, unsigned number)
        : tokenizer(state.run_.settings,
                    [this, &state, number](auto tokens) { state.counter_->add(number, chunk.index, tokens); }) {}

    Chunk chunk;
    ChunkTokenizer tokenizer;
  };

  bool accepts(std::span<const std::string> values) {
    using Verdict = Conditions::Verdict;
    std::string why;
    const Verdict verdict = conditions_.judge([&](size_t field) { return std::vector{values[field]}; }, why);
    const auto place = [&] {
      return fmt::format("{}:{}{}{}", kPushedName, documents_ + 1, why.empty() ? "" : ": ", why);
    };
    if (verdict == Verdict::unmet) run_.notes.add("filtered_records", 1, place);
    if (verdict == Verdict::blank) run_.notes.add("uncompared_records", 1, place);
    if (verdict == Verdict::doubtful && !run_.settings.read.skip_bad)
      fail("{}; mend the value, or give ⟦skip-bad⟧ to skip such documents", place());
    if (verdict == Verdict::doubtful) run_.notes.add("malformed_records", 1, place);
    return verdict == Verdict::met;
  }

  void count_pending() {
    for (const PushedDocuments& pushed : pending_) run_.account.text_bytes += pushed.bytes.size();
    parallel_for(pending_.size(), run_.resources.threads, [&](size_t index) {
      const unsigned number = thread_number();
      Lane& lane = lanes_[number];
      PushedDocuments& pushed = pending_[index];
      lane.chunk.index = pushed.numbers.front();
      if (pushed.are_tokens) {
        pushed.bytes.append(kTokenPadding, ' ');
        lane.tokenizer.notes().enter_chunk(lane.chunk.index);
        const std::vector<std::string_view> tokens = usable_tokens(pushed, lane.tokenizer.notes());
        for (size_t at = 0; at < tokens.size(); at += WordTable::kMaxBatch)
          counter_->add(number, lane.chunk.index,
                        std::span(tokens).subspan(at, std::min(WordTable::kMaxBatch, tokens.size() - at)));
      } else {
        lane.chunk.name = kPushedName;
        lane.chunk.format.extract = std::bind_front(&PushedDocuments::extract, &pushed);
        lane.chunk.text.assign(pushed.numbers.back() - pushed.numbers.front() + 1, '\n');
        lane.chunk.first_line = pushed.numbers.front();
        lane.tokenizer.tokenize(lane.chunk);
      }
      counter_->close_chunk(number);
      logs_.add(lane.chunk.index, kPushedName, pushed.log);
    });
    pending_.clear();
    if (run_.progress) run_.progress({"reading", "bytes", run_.account.text_bytes});
  }

  PackRun run_;
  std::unique_ptr<WordCounter> counter_ = std::make_unique<WordCounter>(run_.resources);
  RecordLogs logs_{run_};
  Conditions conditions_{run_.settings.read.filters};
  std::deque<Lane> lanes_;
  std::vector<PushedDocuments> pending_;
  uint64_t documents_ = 0;
  bool has_text_ = false;
};

DocumentPacker::DocumentPacker(const File& output, PackSettings settings, ProgressCallback progress)
    : state_(std::make_unique<State>(output, std::move(settings), std::move(progress))) {}

DocumentPacker::~DocumentPacker() = default;

// A call puts the state back only if it succeeds, so that half a batch is never packed in silence.
std::unique_ptr<DocumentPacker::State> DocumentPacker::take_state() {
  if (!state_) fail<UsageError>("this packing has finished or failed; start another");
  return std::move(state_);
}

size_t DocumentPacker::add_texts(std::span<const std::string> texts, FieldRows fields) {
  std::unique_ptr<State> state = take_state();
  state->check_fields(fields, texts.size());
  size_t taken = 0;
  for (size_t at = 0; at < texts.size(); ++at)
    taken += state->add(texts.subspan(at, 1), false, row_of(fields, at)) ? 1 : 0;
  state_ = std::move(state);
  return taken;
}

size_t DocumentPacker::add_sentences(std::span<const std::vector<std::string>> sentences, FieldRows fields) {
  std::unique_ptr<State> state = take_state();
  state->check_fields(fields, sentences.size());
  size_t taken = 0;
  for (size_t at = 0; at < sentences.size(); ++at) taken += state->add(sentences[at], true, row_of(fields, at)) ? 1 : 0;
  state_ = std::move(state);
  return taken;
}

PackAccount DocumentPacker::finish() { return take_state()->finish(); }

}  // namespace shardvec

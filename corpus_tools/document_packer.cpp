#include "corpus_tools/document_packer.hpp"

#include <deque>

#include "core/parallel.hpp"
#include "corpus_tools/pack_stages.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

constexpr const char* kPushedName = "documents";
constexpr size_t kPushedChunkBytes = size_t{256} << 10;
constexpr size_t kPushedChunksPerThread = 4;

// A chunk's worth of documents of one kind, copied, so that small batches cost no more than large ones.
struct PushedDocuments : RecordFormat {
  bool are_tokens = false;
  uint64_t first_number = 1;
  std::string bytes;
  std::vector<size_t> bounds = {0};  // of each text or token
  std::vector<size_t> sizes;         // of each document, in texts or tokens

  bool is_full() const { return bytes.size() + (bounds.size() + sizes.size()) * sizeof(size_t) >= kPushedChunkBytes; }
  std::string_view item(size_t at) const { return {bytes.data() + bounds[at], bounds[at + 1] - bounds[at]}; }

  size_t whole_records(std::string_view text) const override { return text.size(); }

  // The chunk's own text is an empty line for each document, so that a place in a note is a document's number.
  void extract(std::string_view lines, Documents& documents) const override {
    for (size_t at = 0; at < lines.size(); ++at) {
      documents.begin(lines.substr(at, 0));
      documents.add(item(at));
      documents.end();
    }
  }
};

template <class Sink>
void pass_tokens(const PushedDocuments& pushed, Notes& notes, const Sink& sink) {
  static constexpr std::array<char, 1 + kTokenPadding> kEnd = {kDocumentMark};
  std::vector<std::string_view> batch;
  const auto add = [&](std::string_view token) {
    batch.push_back(token);
    if (batch.size() < Tokenizer::kBatchTokens) return;
    sink(batch);
    batch.clear();
  };
  for (size_t document = 0, at = 0; document < pushed.sizes.size(); ++document) {
    const auto place = [&] { return fmt::format("{}:{}", kPushedName, pushed.first_number + document); };
    for (const size_t end = at + pushed.sizes[document]; at < end; ++at) {
      const std::string_view token = pushed.item(at);
      if (token.size() > kMaxWordBytes) {
        notes.add(Note::long_token, 1, place);
      } else if (token.empty() || std::ranges::any_of(token, [](char byte) { return byte == '\n' || byte == '\r'; })) {
        notes.add(Note::unusable_token, 1, place);
      } else {
        add(token);
      }
    }
    add({kEnd.data(), 1});
  }
  if (!batch.empty()) sink(batch);
}

}  // namespace

class DocumentPacker::State {
 public:
  State(const File& output, PackSettings settings, ProgressCallback progress)
      : output_(output), settings_(prepare_tokenizer(std::move(settings), notes_)), progress_(std::move(progress)) {
    for (unsigned number = 0; number < resources_.threads; ++number) lanes_.emplace_back(*this, number);
  }

  void add(std::span<const std::string> items, bool are_tokens) {
    if (pending_.empty() || pending_.back()->is_full() || pending_.back()->are_tokens != are_tokens) {
      if (pending_.size() == kPushedChunksPerThread * lanes_.size()) count_pending();
      pending_.push_back(std::make_shared<PushedDocuments>());
      pending_.back()->are_tokens = are_tokens;
      pending_.back()->first_number = documents_ + 1;
    }
    PushedDocuments& pushed = *pending_.back();
    for (const std::string& item : items) {
      const std::span<char> added = std::span(pushed.bytes.append(item)).last(item.size());
      // In a caller's string, a zero is a character like any other that ends a line.
      std::ranges::replace(added, '\0', '\r');
      if (!std::ranges::all_of(added, is_ascii))
        pass_over_stray_bytes(added, settings_.read, notes_,
                              [&](size_t) { return fmt::format("{}:{}", kPushedName, documents_ + 1); });
      pushed.bounds.push_back(pushed.bytes.size());
    }
    pushed.sizes.push_back(items.size());
    ++documents_;
    has_text_ |= !are_tokens;
  }

  PackAccount finish() {
    count_pending();
    for (Lane& lane : lanes_) notes_.merge(lane.tokenizer.notes());
    lanes_.clear();
    // Queries are spelt by the pack's tokenizer, which must not change what no tokenizer made.
    if (!has_text_) settings_.tokenizer = {.kind = TokenizerKind::whitespace};
    const Origin origin = Origin::of(std::array{std::string(kPushedName)}, settings_.read, account_);
    write_counted(std::move(counter_), kPushedName, origin, output_, settings_, account_, notes_, progress_);
    account_.seconds = stopwatch_.seconds();
    return account_;
  }

 private:
  struct Lane {
    Lane(State& state, unsigned number)
        : count([this, &state, number](auto tokens) { state.counter_->add(number, chunk.index, tokens); }),
          tokenizer(state.settings_, count) {}

    Chunk chunk;
    Tokenizer::Sink count;
    ChunkTokenizer tokenizer;
  };

  void count_pending() {
    for (const auto& pushed : pending_) account_.text_bytes += pushed->bytes.size();
    parallel_for(pending_.size(), resources_.threads, [&](size_t index) {
      const unsigned number = thread_number();
      Lane& lane = lanes_[number];
      PushedDocuments& pushed = *pending_[index];
      lane.chunk.index = pushed.first_number;
      if (pushed.are_tokens) {
        pushed.bytes.append(kTokenPadding, ' ');
        lane.tokenizer.notes().enter_chunk(lane.chunk.index);
        pass_tokens(pushed, lane.tokenizer.notes(), lane.count);
      } else {
        lane.chunk.name = kPushedName;
        lane.chunk.format = pending_[index];
        lane.chunk.text.assign(pushed.sizes.size(), '\n');
        lane.chunk.first_line = pushed.first_number;
        lane.tokenizer.tokenize(lane.chunk);
      }
      counter_->close_chunk(number);
    });
    pending_.clear();
    if (progress_) progress_({"reading", "bytes", account_.text_bytes});
  }

  const File& output_;
  Notes notes_;
  PackSettings settings_;
  ProgressCallback progress_;
  Stopwatch stopwatch_;
  Resources resources_{settings_};
  std::unique_ptr<WordCounter> counter_ = std::make_unique<WordCounter>(resources_);
  std::deque<Lane> lanes_;
  std::vector<std::shared_ptr<PushedDocuments>> pending_;
  PackAccount account_;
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

void DocumentPacker::add_texts(std::span<const std::string> texts) {
  std::unique_ptr<State> state = take_state();
  for (const std::string& text : texts) state->add({&text, 1}, false);
  state_ = std::move(state);
}

void DocumentPacker::add_sentences(std::span<const std::vector<std::string>> sentences) {
  std::unique_ptr<State> state = take_state();
  for (const std::vector<std::string>& tokens : sentences) state->add(tokens, true);
  state_ = std::move(state);
}

PackAccount DocumentPacker::finish() { return take_state()->finish(); }

}  // namespace shardvec

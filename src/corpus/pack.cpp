#include "corpus/pack.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "corpus/records.hpp"
#include "corpus/slice.hpp"

namespace shardvec {
namespace {

// A smaller pack may as well stay mapped.
constexpr uint64_t kReleaseAboveBytes = uint64_t{128} << 20;
// Releasing pages interrupts every core that runs this process, however few they are.
constexpr uint64_t kBlocksPerRelease = 64;

}  // namespace

Pack::Pack(File file) : mapping_(std::move(file)), container_(mapping_.file(), kPackKind) {
  ByteReader reader(container_.description(), name());
  totals_ = reader.get<PackTotals>();
  word_sections_ = reader.get<uint32_t>();
  recipe_ = reader.get_string();
  records_ = totals_.documents;
  if (version() >= 2) read_record_index(reader);
  PackTotals found;
  while (reader.remaining() > 0) {
    const auto symbols = reader.get<uint32_t>();
    const auto sentences = reader.get<uint32_t>();
    const auto documents = reader.get<uint32_t>();
    reader.require(symbols > 0 && symbols <= kMaxBlockSymbols && sentences <= symbols && documents <= sentences,
                   "a block has an impossible size");
    blocks_.push_back({symbols, symbols - sentences, found.documents});
    found.tokens += symbols - sentences;
    found.sentences += sentences;
    found.documents += documents;
  }
  reader.require(
      word_sections_ + blocks_.size() + (fields_.empty() ? 0 : record_runs_.size()) == container_.sections().size(),
      "the index misses a section");
  reader.require(found.tokens == totals_.tokens && found.sentences == totals_.sentences &&
                     found.documents == totals_.documents &&
                     totals_.words <= std::min<uint64_t>(found.tokens, kMaxWords) &&
                     totals_.words <= word_sections_ * kWordSectionBytes,
                 "the index and the totals disagree");
}

Pack::~Pack() = default;

void Pack::read_record_index(ByteReader& reader) {
  for (uint64_t left = reader.get_varint(); left > 0; --left) fields_.emplace_back(reader.get_string());
  uint64_t documents = totals_.documents;
  for (uint64_t left = reader.get_varint(); left > 0; --left) {
    const RecordRun run = {reader.get<uint32_t>(), reader.get<uint32_t>(), reader.get_string()};
    record_runs_.push_back(run);
    reader.require(run.records > 0 && run.documents <= std::min<uint64_t>(run.records, documents),
                   "a run of records has an impossible size");
    records_ += run.records - run.documents;
    documents -= run.documents;
  }
  reader.require(record_runs_.empty() ? fields_.empty() : documents == 0, "the records and the totals disagree");
}

const PackTotals& Pack::totals() const { return slice_ ? slice_->totals() : totals_; }
std::span<const BlockInfo> Pack::blocks() const { return slice_ ? slice_->blocks() : std::span(blocks_); }
uint64_t Pack::records() const { return slice_ ? slice_->records() : records_; }

void Pack::select(std::vector<bool> records, std::string recipe, const ProgressCallback& progress) {
  slice_ = std::make_unique<const Slice>(*this, std::move(records), progress);
  recipe_ = std::move(recipe);
}

void Pack::for_each_word(const std::function<bool(std::string_view, uint64_t)>& visit) const {
  if (slice_) {
    const Vocabulary& words = slice_->words();
    for (uint32_t row = 0; row < words.size() && visit(words.word(row), words.count(row));) ++row;
    return;
  }
  uint64_t seen = 0;
  uint64_t tokens_left = totals_.tokens;
  uint64_t last_count = UINT64_MAX;
  for (size_t section = 0; section < word_sections_; ++section) {
    const std::string bytes = container_.read(section);
    const Vocabulary words = decode_words({bytes, name()});
    for (uint32_t row = 0; row < words.size(); ++row) {
      const uint64_t count = words.count(row);
      if (++seen > totals_.words || count > std::min(last_count, tokens_left)) {
        fail_damaged(name(), "the words and the totals disagree");
      }
      last_count = count;
      tokens_left -= count;
      if (!visit(words.word(row), count)) return;
    }
  }
  if (seen != totals_.words || tokens_left != 0) fail_damaged(name(), "the words and the totals disagree");
}

Vocabulary Pack::vocabulary(uint64_t min_count, uint64_t max_words) const {
  Vocabulary words;
  for_each_word([&](std::string_view word, uint64_t count) {
    if (count < min_count || words.size() >= max_words) return false;
    words.add(word, count);
    return true;
  });
  return words;
}

void Pack::verify(unsigned threads) const {
  for_each_word([](std::string_view, uint64_t) { return true; });
  parallel_for(threads, threads, [&](size_t first) {
    BlockReader reader(*this, IoMode::read);
    for (size_t block = first; block < blocks().size(); block += threads) reader.read(block);
  });
  for (RecordReader record(*this); record.next();) continue;
}

std::span<const Symbol> BlockReader::read(size_t block) {
  return pack_.slice_ ? pack_.slice_->read(block, *this) : read_stored(block);
}

std::span<const Symbol> BlockReader::read_stored(size_t block) {
  const size_t index = pack_.word_sections_ + block;
  const Section& section = pack_.container_.sections()[index];
  std::string_view bytes;
  if (mode_ == IoMode::read) {
    bytes = pack_.container_.read(index, buffer_);
  } else {
    bytes = pack_.mapping_.bytes().substr(section.offset, section.bytes);
    pack_.container_.check(index, bytes);
  }
  const ByteReader reader(bytes, pack_.name());
  const std::span<const Symbol> symbols = decoder_.decode(reader);
  if (mode_ == IoMode::mmap && pack_.bytes() > kReleaseAboveBytes && ++pack_.blocks_read_ % kBlocksPerRelease == 0)
    pack_.mapping_.release();

  const auto symbol_end = static_cast<Symbol>(pack_.totals_.words + kFirstWord);
  uint32_t unknown = 0;
  uint32_t tokens = 0;
  uint32_t documents = 0;
  for (const Symbol symbol : symbols) {
    unknown += symbol >= symbol_end ? 1 : 0;
    tokens += symbol >= kFirstWord ? 1 : 0;
    documents += symbol == kEndOfDocument ? 1 : 0;
  }
  const BlockInfo& info = pack_.blocks_[block];
  const uint64_t next_document =
      block + 1 < pack_.blocks_.size() ? pack_.blocks_[block + 1].document : pack_.totals_.documents;
  reader.require(unknown == 0 && symbols.size() == info.symbols && tokens == info.tokens &&
                     info.document + documents == next_document,
                 "a block and the index disagree");
  return symbols;
}

void BlockReader::read_ahead(size_t block) const {
  if (pack_.slice_) return;  // making it has just read them all
  const Section& section = pack_.container_.sections()[pack_.word_sections_ + block];
  pack_.mapping_.read_ahead(section.offset, section.bytes);
}

}  // namespace shardvec

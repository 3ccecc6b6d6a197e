#include "corpus/records.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "corpus/slice.hpp"

namespace shardvec {
namespace {

constexpr size_t kRecordRunBytes = size_t{1} << 20;
// No zstd frame grows more.
constexpr uint64_t kMostExpansion = 32768;

}  // namespace

std::string shown_value(std::string_view value) {
  std::string shown(value);
  std::ranges::replace(shown, kListMark, '|');
  return shown;
}

RecordWriter::RecordWriter(std::vector<std::string> fields, const Path& temp_dir)
    : fields_(std::move(fields)), columns_(fields_.size()), closed_(File::temporary(temp_dir)) {}

void RecordWriter::add(bool has_words, std::span<const std::string_view> values) {
  worded_.push_back(has_words ? 1 : 0);
  ++open_bytes_;
  for (size_t field = 0; field < fields_.size(); ++field) {
    put_string(columns_[field], values[field]);
    open_bytes_ += 1 + values[field].size();
  }
  if (open_bytes_ >= kRecordRunBytes) close_run();
}

// One thread does this for every line of a corpus, so those with no fields go in at once.
void RecordWriter::add_alike(std::span<const uint8_t> worded, std::span<const std::string_view> values) {
  if (fields_.empty() && open_bytes_ + worded.size() < kRecordRunBytes) {
    worded_.append(as_bytes(worded));
    open_bytes_ += worded.size();
    return;
  }
  for (const uint8_t has_words : worded) add(has_words != 0, values);
}

void RecordWriter::compress(std::string& column, std::string& out) {
  put_varint(out, column.size());
  compressor_.append_frame(out, column);
  column.clear();
}

void RecordWriter::close_run() {
  const auto documents = static_cast<uint32_t>(std::ranges::count(worded_, 1));
  put(run_index_, static_cast<uint32_t>(worded_.size()));
  put(run_index_, documents);
  records_ += worded_.size();
  documents_ += documents;
  std::string worded;
  compress(worded_, worded);
  put_string(run_index_, worded);
  std::string section;
  for (std::string& column : columns_) compress(column, section);
  closed_.write(section);
  section_bytes_.push_back(section.size());
  open_bytes_ = 0;
}

std::string RecordWriter::finish(ContainerWriter& container, uint64_t documents) {
  if (open_bytes_ > 0) close_run();
  if (documents_ != documents) throw std::logic_error("a pack's records and documents disagree");
  if (fields_.empty() && records_ == documents) return std::string(kNoRecords);
  std::string index;
  put_varint(index, fields_.size());
  for (const std::string& field : fields_) put_string(index, field);
  put_varint(index, section_bytes_.size());
  uint64_t offset = 0;
  for (const size_t size : section_bytes_) {
    std::string bytes(size, '\0');
    closed_.read_at(std::exchange(offset, offset + size), bytes);
    if (!fields_.empty()) container.add_sections(std::array<std::string_view, 1>{bytes}, 1);
  }
  return index + run_index_;
}

bool RecordReader::next() {
  while (number_ < pack_.records_) {
    ++number_;
    if (!pack_.record_runs_.empty()) read_record();
    if (!pack_.slice_ || pack_.slice_->has_record(number_ - 1)) return true;
  }
  return false;
}

bool RecordReader::next_document() {
  while (next()) {
    if (has_words_) return true;
  }
  return false;
}

void RecordReader::read_record() {
  if (columns_.empty() || columns_[0].remaining() == 0) open_run();
  has_words_ = columns_[0].get<uint8_t>() == 1;
  for (size_t field = 0; field < values_.size(); ++field) values_[field] = columns_[1 + field].get_string();
}

void RecordReader::open_run() {
  const RecordRun& run = pack_.record_runs_[run_];
  std::string bytes(run.worded);
  if (!values_.empty()) bytes += pack_.container_.read(pack_.word_sections_ + pack_.blocks_.size() + run_);
  ++run_;
  ByteReader reader(bytes, pack_.name());
  plain_.resize(1 + values_.size());
  columns_.clear();
  for (std::string& column : plain_) {
    const uint64_t size = reader.get_varint();
    reader.require(size / kMostExpansion <= reader.remaining(), "a field has an impossible size");
    column.resize(size);
    column.resize(take_frame(reader, column));
    columns_.push_back(reader.over(column));
  }
  reader.require(plain_[0].size() == run.records && std::ranges::count(plain_[0], 1) == run.documents,
                 "the records and the index disagree");
}

}  // namespace shardvec

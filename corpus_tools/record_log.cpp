#include "corpus_tools/record_log.hpp"

#include "core/error.hpp"

namespace shardvec {
namespace {

constexpr size_t kLogMemoryBytes = 256 << 10;

std::vector<std::string> fields_to_keep(const ReadSettings& settings) {
  std::vector<std::string> fields = settings.kept_fields;
  if (settings.keep_file) fields.emplace_back("file");
  for (const std::string& field : fields) {
    if (field.empty()) fail<UsageError>("⟦keep-field⟧ is empty; name a field");
    if (std::ranges::count(fields, field) > 1) fail<UsageError>("the field '{}' is kept twice; name it once", field);
  }
  return fields;
}

}  // namespace

void RecordLog::keep(std::span<const std::string> values) {
  if (!values_.empty()) return;
  for (const std::string& value : values) put_string(values_, value);
}

void RecordLog::end(bool is_record, uint64_t times) {
  put_varint(entries_, times << 1 | (is_record ? 1 : 0));
  put_string(entries_, values_);
  values_.clear();
}

std::string RecordLog::take() {
  if (!values_.empty()) end(false, 0);
  return std::exchange(entries_, {});
}

RecordLogs::RecordLogs(const PackRun& run)
    : fields_(fields_to_keep(run.settings.read)),
      keeps_file_(run.settings.read.keep_file),
      scratch_(run.resources.temp_dir, kLogMemoryBytes),
      values_(fields_.size()) {}

void RecordLogs::add(uint64_t chunk, std::string_view file, RecordLog& log) {
  std::string bytes;
  put_string(bytes, keeps_file_ ? file : "");
  const Extent extent = scratch_.put_bytes(bytes + log.take());
  const std::lock_guard lock(mutex_);
  chunks_.emplace_back(chunk, extent);
}

void RecordLogs::next_entry() {
  if (chunks_read_ == 0) std::ranges::sort(chunks_, {}, &std::pair<uint64_t, Extent>::first);
  while (entries_.remaining() == 0) {
    entries_ = {scratch_.take_bytes(chunks_.at(chunks_read_++).second, buffer_), scratch_.name()};
    file_ = entries_.get_string();
  }
  const uint64_t head = entries_.get_varint();
  ends_left_ = head >> 1;
  is_record_ = (head & 1) != 0;
  if (const std::string_view own = entries_.get_string(); !own.empty() || !is_carried_) stored_values_ = own;
  is_carried_ = ends_left_ == 0;
  ByteReader stored = entries_.over(stored_values_);
  for (std::string_view& value : values_) value = stored.remaining() > 0 ? stored.get_string() : "";
  if (keeps_file_) values_.back() = file_;
}

void RecordLogs::end_documents(std::span<const uint8_t> worded, RecordWriter& writer) {
  while (!worded.empty()) {
    while (ends_left_ == 0) next_entry();
    const size_t count = is_record_ ? std::min<uint64_t>(ends_left_, worded.size()) : 1;
    if (is_record_ || worded.front() != 0) writer.add_alike(worded.first(count), values_);
    ends_left_ -= count;
    worded = worded.subspan(count);
  }
}

}  // namespace shardvec

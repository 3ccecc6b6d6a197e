#include "corpus_tools/records/line_ranges.hpp"

#include "text/input/encoding.hpp"
#include "text/strings.hpp"

namespace shardvec {

void LineRange::read(Chunk& chunk) {
  chunk.text.resize(bytes_.end - bytes_.begin);
  bytes_.file->read_at(bytes_.begin, chunk.text);
  chunk.text.resize(unify_line_ends(chunk.text));
  lines_.set_value(count_lines(chunk.text));
  chunk.first_line = first_line_;
  for (const std::shared_future<uint64_t>& lines : earlier_) chunk.first_line += lines.get();
}

void LineRanges::add_counted_lines(bool waits) {
  std::erase_if(uncounted_, [&](const std::shared_future<uint64_t>& lines) {
    if (!waits && lines.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
    next_line_ += lines.get();
    return true;
  });
}

// Up to the last line end that has been seen. Only a line as long as a chunk is left to the format.
uint64_t LineRanges::whole_bytes(const RecordFormat& format) {
  constexpr uint64_t kFirstWindow = 2048;
  const uint64_t size = seen_ - rest_.begin;
  for (uint64_t window = kFirstWindow;; window *= 8) {
    window_.resize(std::min(window, size));
    const uint64_t skipped = size - window_.size();
    rest_.file->read_at(rest_.begin + skipped, window_);
    if (window_.ends_with('\r')) window_.pop_back();  // it may be half of a line end
    const auto is_end = [](char letter) { return letter == '\n' || letter == '\r'; };
    const auto last = std::find_if(window_.rbegin(), window_.rend(), is_end);
    if (last != window_.rend()) return skipped + static_cast<uint64_t>(window_.rend() - last);
    if (skipped == 0) return format.whole_records(window_);
  }
}

LineRange LineRanges::cut(Chunk& chunk, size_t chunk_bytes, uint64_t max_record_bytes) {
  uint64_t whole = 0;
  do {
    const uint64_t size = seen_ - rest_.begin;
    const bool is_too_large = size > std::max<uint64_t>(max_record_bytes, 2 * chunk_bytes);
    add_counted_lines(is_too_large);
    if (is_too_large) fail_large_record(fmt::format("{}:{}", chunk.name, next_line_), max_record_bytes);
    seen_ += std::max<uint64_t>(chunk_bytes, size / 2);
    chunk.ends_file = seen_ > rest_.end;
    whole = chunk.ends_file ? rest_.end - rest_.begin : whole_bytes(chunk.format);
  } while (whole == 0 && !chunk.ends_file);
  LineRange range;
  range.bytes_ = {rest_.file, rest_.begin, rest_.begin + whole};
  range.first_line_ = next_line_;
  range.earlier_ = uncounted_;
  uncounted_.push_back(range.lines_.get_future());
  rest_.begin += whole;
  meter_->add_read(whole);
  return range;
}

}  // namespace shardvec

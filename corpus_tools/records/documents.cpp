#include "core/text.hpp"
#include "corpus_tools/records/format.hpp"
#include "text/input/encoding.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

// Stands for a line end that may follow a soft hyphen.
constexpr char kWrapMark = '\x1f';

}  // namespace

void fail_large_record(const std::string& place, uint64_t limit) {
  fail(
      "{}: the record is larger than {}; look for an unclosed quotation mark or tag, or for one JSON object that holds "
      "all the records, or raise ⟦max-record⟧",
      place, format_bytes(limit));
}

void pass_over_stray_bytes(std::span<char> text, const ReadSettings& settings, Notes& notes,
                           const std::function<std::string(size_t offset)>& place) {
  const StrayBytes strays = blank_stray_bytes(text);
  if (strays.count > 0 && !settings.skip_bad) {
    fail("{}: {}; name the text's encoding with ⟦encoding⟧, or give ⟦skip-bad⟧ to pass over stray bytes",
         place(strays.first_offset), StrayBytes::cause(settings.encoding));
  }
  notes.add("stray_bytes", strays.count, [&] { return place(strays.first_offset); });
}

std::string& Documents::extract(Chunk& chunk) {
  chunk_ = &chunk;
  text_ = &extracted_;
  extracted_.clear();
  records_.clear();
  log_ = {};
  if (!settings_.takes_any_bytes) {
    pass_over_stray_bytes(chunk.text, settings_, notes_,
                          [&](size_t offset) { return place(std::string_view(chunk.text).substr(offset)); });
  }
  chunk.format.extract(chunk.text, *this);
  if (chunk.ends_file) {
    *text_ += kDocumentMark;
    log_.end(false);
  }
  if (mends_words_) join_wrapped_words();
  return *text_;
}

void Documents::join_wrapped_words() {
  std::string& text = *text_;
  size_t size = text.find(kWrapMark);
  if (size == kNowhere) return;
  for (size_t at = size; at < text.size(); ++at) {
    if (text[at] == kWrapMark && std::string_view(text.data(), size).ends_with(kSoftHyphen)) {
      size -= kSoftHyphen.size();
    } else {
      text[size++] = text[at];
    }
  }
  text.resize(size);
}

std::string Documents::place(std::string_view record) const {
  const std::string_view before(chunk_->text.data(), record.data());
  return fmt::format("{}:{}", chunk_->name, chunk_->first_line + count_lines(before));
}

std::string Documents::place_of_text(size_t offset) const {
  if (text_ == &chunk_->text) return place(std::string_view(*text_).substr(offset));
  return place(records_.at(count_lines(std::string_view(*text_).substr(0, offset))));
}

void Documents::use_chunk_as_it_is() {
  text_ = &chunk_->text;
  if (settings_.strip_markup) *text_ = without_markup(*text_);
  log_.end(true, count_lines(*text_));
}

void Documents::check_size(std::string_view record) const {
  if (record.size() > settings_.max_record_bytes) fail_large_record(place(record), settings_.max_record_bytes);
}

void Documents::begin(std::string_view record) {
  check_size(record);
  records_.push_back(record);
}

void Documents::add(std::string_view text, bool has_markup) {
  std::string plain;
  // WikiExtractor escapes the tags that it leaves.
  if (has_markup) text = plain = without_entities(text);
  if (has_markup || settings_.strip_markup) text = plain = without_markup(text);
  if (settings_.join_lines) {
    add_joined(text);
  } else {
    const size_t start = extracted_.size();
    extracted_.append(text);
    for (char& letter : std::span(extracted_).subspan(start)) letter = letter == '\n' ? kSentenceMark : letter;
  }
}

void Documents::add_item(std::string_view text, bool has_markup) {
  if (trim(text).empty()) return;
  if (list_.tokens + list_.spaced_items == 0) list_.start = extracted_.size();
  ++(std::ranges::any_of(trim(text), is_blank) ? list_.spaced_items : list_.tokens);
  add(text, has_markup);
  end_sentence();
}

void Documents::end_list() {
  const OpenList list = std::exchange(list_, {});
  if (list.tokens <= std::max<uint64_t>(list.spaced_items, 1)) return;
  std::ranges::replace(std::span(extracted_).subspan(list.start), kSentenceMark, ' ');
  end_sentence();
  notes_.add("spaced_tokens", list.spaced_items, [&] { return place(records_.back()); });
}

void Documents::add_joined(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = trim(take_until(text, '\n'));
    const size_t start = extracted_.size();
    extracted_.append(line);
    for (char& letter : std::span(extracted_).subspan(start)) letter = letter == '\r' ? ' ' : letter;
    const char space = line.ends_with(kSoftHyphen.back()) ? kWrapMark : ' ';
    extracted_ += line.empty() && !text.empty() ? kSentenceMark : space;
  }
}

bool Documents::is_whole_file(std::string_view record) const {
  return chunk_->ends_file && chunk_->first_line == 1 && trim(chunk_->text).size() == record.size();
}

void Documents::note(Note note, std::string_view record, std::string_view detail) {
  notes_.add(note, 1, [&] { return fmt::format("{}{}{}", place(record), detail.empty() ? "" : ": ", detail); });
}

void Documents::malformed(std::string_view record, std::string_view why) {
  const auto describe = [&] { return fmt::format("{}: {}", place(record), why); };
  if (!settings_.skip_bad) fail("{}; mend the record, or give ⟦skip-bad⟧ to skip such records", describe());
  notes_.add("malformed_records", 1, describe);
}

}  // namespace shardvec

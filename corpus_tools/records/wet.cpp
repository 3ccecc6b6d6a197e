// Common Crawl's WET: a document is the body of a "conversion" record. Lengths count bytes, so line ends are untouched.
#include <charconv>

#include "corpus_tools/records/documents.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

std::optional<std::string> header_value(std::string_view headers, std::string_view name) {
  while (!headers.empty()) {
    std::string_view line = take_until(headers, '\n');
    if (std::ranges::equal(take_until(line, ':'), name, {}, to_lower, to_lower)) return std::string(trim(line));
  }
  return std::nullopt;
}

struct WarcRecord {
  std::string_view text;
  std::string_view headers = {};
  std::string_view body = {};
  std::string_view fault = {};
  bool is_open = false;  // more text could have changed it
};

// The text starts with something other than a blank.
WarcRecord first_record(std::string_view text) {
  const auto faulty = [&](std::string_view why, bool is_open) {
    const size_t next = text.find("\nWARC/1.");
    return WarcRecord{.text = text.substr(0, next), .fault = why, .is_open = is_open || next == kNowhere};
  };
  if (!text.starts_with("WARC/"))
    return faulty("a WARC header was expected; is the Content-Length before it wrong?", false);
  std::string_view rest = text;
  while (!rest.empty() && !trim(take_until(rest, '\n')).empty()) continue;
  const std::string_view headers = text.substr(0, text.size() - rest.size());
  const std::string length = header_value(headers, "Content-Length").value_or("");
  size_t size = 0;
  if (std::from_chars(length.data(), length.data() + length.size(), size).ec != std::errc()) {
    return faulty("the WARC header has no Content-Length", rest.empty());
  }
  if (size > rest.size()) return faulty("the file ends before the record does, and may be truncated", true);
  return {text.substr(0, headers.size() + size), headers, rest.substr(0, size), {}, size == rest.size()};
}

void skip_blanks(std::string_view& text) {
  while (!text.empty() && is_blank(text[0])) text.remove_prefix(1);
}

class WetRecords : public RecordFormat {
 public:
  explicit WetRecords(const Fields& fields) : fields_(fields) {}

  bool has_fields() const override { return true; }

  size_t whole_records(std::string_view text) const override {
    std::string_view rest = text;
    for (skip_blanks(rest); !rest.empty(); skip_blanks(rest)) {
      const WarcRecord record = first_record(rest);
      if (record.is_open) break;
      rest.remove_prefix(record.text.size());
    }
    return text.size() - rest.size();
  }

  void extract(std::string_view text, Documents& documents) const override {
    for (skip_blanks(text); !text.empty(); skip_blanks(text)) {
      const WarcRecord record = first_record(text);
      text.remove_prefix(record.text.size());
      if (!record.fault.empty()) {
        documents.malformed(record.text, record.fault);
      } else if (const auto type = header_value(record.headers, "WARC-Type"); type != "conversion") {
        if (type != "warcinfo" && type != "metadata")
          documents.malformed(record.text, "the WARC-Type is not conversion");
      } else if (is_wanted(record, documents)) {
        documents.begin(record.text);
        documents.add(record.body);
        documents.end();
      }
    }
  }

 private:
  bool is_wanted(const WarcRecord& record, Documents& documents) const {
    return fields_.accepts(record.text, documents, [&](size_t field) {
      const std::optional<std::string> value = header_value(record.headers, fields_.filter_fields()[field]);
      return value ? std::vector{*value} : std::vector<std::string>();
    });
  }

  const Fields& fields_;
};

}  // namespace

FormatPointer wet_format(const Fields& fields) { return std::make_unique<WetRecords>(fields); }

}  // namespace shardvec

// The ways a file divides into records. A format is fixed once its file is open, so threads share it.
#pragma once

#include <memory>

#include "core/error.hpp"
#include "corpus_tools/records/fields.hpp"
#include "text/input/stream.hpp"

namespace shardvec {

class Documents;

class RecordFormat {
 public:
  virtual ~RecordFormat() = default;
  // How much of the text, which starts with a record and is not the last of its file, can be extracted alone.
  // 0 asks for more text.
  virtual size_t whole_records(std::string_view text) const = 0;
  virtual void extract(std::string_view text, Documents& documents) const = 0;
  virtual bool has_fields() const { return false; }
};

using FormatPointer = std::unique_ptr<const RecordFormat>;

// Thrown when a file is opened. It stops the work only if the user named that file.
class Unreadable : public Error {
 public:
  using Error::Error;
};

struct OpenedText {
  StreamPointer stream;  // UTF-8, from the first record
  FormatPointer format;
  uint64_t first_line = 1;
};

// Tells the format from the first bytes, and for tables from the path too.
OpenedText open_text(StreamPointer stream, std::string_view path, const ReadSettings& settings, Fields& fields,
                     Notes& notes);

// For text that has no limit on its lines: just before its last piece, so that no token, colour code or run of blank
// lines is divided.
size_t cut_at_space(std::string_view text);

FormatPointer line_format(bool join_lines);
FormatPointer wikiextractor_format();
FormatPointer wet_format(const Fields& fields);

struct FoundRecords {
  FormatPointer format;  // null if the file is not of that format
  size_t heading_bytes = 0;
  uint64_t title_rows = 0;
};

// Unless the file `is_table` for sure, the format is null if it is not plainly one. Refuses a table with no text field.
FoundRecords find_table(const std::string& name, std::string_view head, bool is_table, const ReadSettings& settings,
                        Fields& fields);

// What the file's name, or the user, says that it is.
enum class JsonHint { none, script, json, json_lines };
FoundRecords find_json(std::string_view head, JsonHint hint, Fields& fields);

FoundRecords find_coca(std::string_view head, bool is_coca);
// Empty unless the file is one of those that come with COCA and are not its text.
std::string_view advice_on_coca(std::string_view head, std::string_view path);

}  // namespace shardvec

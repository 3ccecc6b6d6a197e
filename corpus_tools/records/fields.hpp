// Which fields of a record hold its text, and which records are wanted. Shared by all threads.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>

#include "corpus_tools/notes.hpp"
#include "corpus_tools/records/quantity.hpp"

namespace shardvec {

class Documents;

class Fields {
 public:
  explicit Fields(const ReadSettings& settings);

  const std::vector<std::string>& text_fields() const { return text_fields_; }
  // Whether the user asked for anything that plain lines cannot give.
  bool are_chosen() const { return are_chosen_; }
  std::vector<std::string> filter_fields() const;

  // `values_of` gives a field's values: none if the record lacks the field, and several for an array. A record that is
  // left out is noted.
  bool accepts(std::string_view record, Documents& documents,
               const std::function<std::vector<std::string>(const std::string&)>& values_of) const;

  void saw_text_field(size_t index);
  // Throws once so many records have lacked the text fields, and none has had one, that the name must be wrong.
  void saw_record_without_text(const std::function<std::string()>& describe);
  // Call at the end. Throws if no record had a text field, and notes the fields that never occurred.
  void check_seen(Notes& notes) const;

 private:
  struct Filter {
    std::string field;
    std::vector<std::string> wanted = {};
    std::vector<std::string> unwanted = {};
    std::vector<Bound> bounds = {};

    // Whether any value is within all the bounds; nothing if that cannot be told.
    std::optional<bool> is_in_range(std::span<const std::string> values) const;
  };

  void add_condition(const std::string& condition);
  [[noreturn]] void fail_unseen() const;

  bool are_chosen_;
  std::vector<std::string> text_fields_;
  std::vector<Filter> filters_;
  mutable std::vector<std::atomic<bool>> filter_seen_;
  std::vector<std::atomic<bool>> seen_;
  std::atomic<bool> seen_any_ = false;
  std::mutex mutex_;
  uint64_t records_without_text_ = 0;
  std::string first_without_text_;
};

}  // namespace shardvec

// Which fields of a record hold its text, which are kept, and which records are wanted. Shared by all threads.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "corpus_tools/notes.hpp"
#include "text/tables/conditions.hpp"

namespace shardvec {

class Documents;

class Fields {
 public:
  explicit Fields(const ReadSettings& settings);

  const std::vector<std::string>& text_fields() const { return text_fields_; }
  // Whether the user asked for anything that plain lines cannot give.
  bool are_chosen() const { return are_chosen_; }
  bool has_conditions() const { return !conditions_.fields().empty(); }
  // Those that --where tests, and then those that are kept.
  const std::vector<std::string>& filter_fields() const { return named_; }
  std::string_view option_of(size_t field) const {
    return field < conditions_.fields().size() ? "⟦where⟧" : "⟦keep-field⟧";
  }

  // `values_of` is that of Conditions::judge. A record that is left out is noted, and the others have their fields
  // kept.
  bool accepts(std::string_view record, Documents& documents,
               const std::function<std::vector<std::string>(size_t)>& values_of) const;

  // What this thread sees next is in that chunk, so that giving up depends on the order of the input, not on timing.
  static void enter_chunk(uint64_t index);
  void saw_text_field(size_t index);
  void saw_record_without_text(const std::function<std::string()>& describe);
  // All earlier chunks have been extracted. Throws if so many records lacked the text fields before any had one that
  // the name must be wrong.
  void check_chunks_before(uint64_t index);
  // Call at the end. Throws if a field never occurred; --skip-bad only notes that, if some record had a text.
  void check_seen(Notes& notes, bool has_read_all) const;

 private:
  [[noreturn]] void fail_unseen() const;

  bool are_chosen_;
  std::vector<std::string> text_fields_;
  Conditions conditions_;
  std::vector<std::string> named_;
  bool skips_bad_;
  mutable std::vector<std::atomic<bool>> filter_seen_;
  std::vector<std::atomic<bool>> seen_;
  std::atomic<uint64_t> first_chunk_with_text_ = UINT64_MAX;
  std::mutex mutex_;
  std::map<uint64_t, uint64_t> without_text_by_chunk_;  // not yet checked
  uint64_t records_without_text_ = 0;
  uint64_t first_chunk_without_text_ = UINT64_MAX;
  std::string first_without_text_;
};

}  // namespace shardvec

#include "corpus_tools/records/fields.hpp"

#include <fmt/ranges.h>

#include "core/error.hpp"
#include "corpus_tools/records/format.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

constexpr uint64_t kRecordsToGiveUp = 100'000;

thread_local uint64_t chunk_of_thread = 0;

}  // namespace

Fields::Fields(const ReadSettings& settings)
    : are_chosen_(!settings.text_fields.empty() || !settings.filters.empty() || !settings.kept_fields.empty()),
      text_fields_(settings.text_fields.empty() ? std::vector<std::string>{"text"} : settings.text_fields),
      conditions_(settings.filters),
      named_(conditions_.fields()),
      skips_bad_(settings.skip_bad),
      filter_seen_(named_.size() + settings.kept_fields.size()),
      seen_(text_fields_.size()) {
  named_.insert(named_.end(), settings.kept_fields.begin(), settings.kept_fields.end());
}

bool Fields::accepts(std::string_view record, Documents& documents,
                     const std::function<std::vector<std::string>(size_t)>& values_of) const {
  for (size_t field = 0; field < filter_seen_.size(); ++field) {
    if (!filter_seen_[field].load(std::memory_order_relaxed) && !values_of(field).empty()) filter_seen_[field] = true;
  }
  std::string why;
  const Conditions::Verdict verdict = conditions_.judge(values_of, why);
  if (verdict == Conditions::Verdict::unmet) documents.note("filtered_records", record);
  if (verdict == Conditions::Verdict::blank) documents.note("uncompared_records", record, why);
  if (verdict == Conditions::Verdict::doubtful) documents.malformed(record, why);
  if (verdict != Conditions::Verdict::met) return false;
  std::vector<std::string> kept;
  for (size_t field = conditions_.fields().size(); field < named_.size(); ++field) {
    std::string& joined = kept.emplace_back();
    for (const std::string& value : values_of(field)) {
      if (value != "null") joined += joined.empty() ? value : kListMark + value;
    }
  }
  documents.log().keep(kept);
  return true;
}

void Fields::enter_chunk(uint64_t index) { chunk_of_thread = index; }

void Fields::saw_text_field(size_t index) {
  // Reading first keeps the cache line shared.
  if (!seen_[index].load(std::memory_order_relaxed)) seen_[index] = true;
  if (chunk_of_thread >= first_chunk_with_text_) return;
  const std::lock_guard lock(mutex_);
  first_chunk_with_text_ = std::min<uint64_t>(first_chunk_with_text_, chunk_of_thread);
}

void Fields::saw_record_without_text(const std::function<std::string()>& describe) {
  if (chunk_of_thread >= first_chunk_with_text_) return;
  const std::lock_guard lock(mutex_);
  ++without_text_by_chunk_[chunk_of_thread];
  if (chunk_of_thread >= first_chunk_without_text_) return;
  first_chunk_without_text_ = chunk_of_thread;
  first_without_text_ = describe();
}

void Fields::check_chunks_before(uint64_t index) {
  const std::lock_guard lock(mutex_);
  // The first chunk with text has counted only the records before that text.
  const uint64_t last = std::min<uint64_t>(index - 1, first_chunk_with_text_);
  const auto end = without_text_by_chunk_.upper_bound(last);
  for (auto chunk = without_text_by_chunk_.begin(); chunk != end; chunk = without_text_by_chunk_.erase(chunk)) {
    records_without_text_ += chunk->second;
  }
  if (records_without_text_ >= kRecordsToGiveUp) fail_unseen();
}

void Fields::fail_unseen() const {
  fail("{}, and no record read has '{}'; name the right one with ⟦text-field⟧", first_without_text_,
       fmt::join(text_fields_, "' or '"));
}

void Fields::check_seen(Notes& notes, bool has_read_all) const {
  const bool has_text = first_chunk_with_text_ != UINT64_MAX;
  if (!has_text && !first_without_text_.empty()) fail_unseen();
  const auto check = [&](const std::string& name, std::string_view option) {
    if (has_read_all && !skips_bad_)
      fail("no record has the field '{}'; check {}, or give ⟦skip-bad⟧ if it may be absent", name, option);
    notes.add("unseen_fields", 1, [&] { return name; });
  };
  for (size_t index = 0; index < filter_seen_.size(); ++index) {
    if (!filter_seen_[index]) check(filter_fields()[index], option_of(index));
  }
  // If --where kept nothing, no text was looked for.
  if (!has_text && has_conditions()) return;
  for (size_t index = 0; index < text_fields_.size(); ++index) {
    if (!seen_[index] && text_fields_[index] != "text") check(text_fields_[index], "⟦text-field⟧");
  }
}

}  // namespace shardvec

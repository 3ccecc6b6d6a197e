#include "corpus_tools/records/fields.hpp"

#include <fmt/ranges.h>

#include "core/error.hpp"
#include "corpus_tools/records/documents.hpp"
#include "corpus_tools/strings.hpp"

namespace shardvec {
namespace {

constexpr uint64_t kRecordsToGiveUp = 100'000;

thread_local uint64_t chunk_of_thread = 0;

}  // namespace

Fields::Fields(const ReadSettings& settings)
    : are_chosen_(!settings.text_fields.empty() || !settings.filters.empty()),
      text_fields_(settings.text_fields.empty() ? std::vector<std::string>{"text"} : settings.text_fields),
      seen_(text_fields_.size()) {
  for (const std::string& condition : settings.filters) add_condition(condition);
  filter_seen_ = std::vector<std::atomic<bool>>(filters_.size());
}

void Fields::add_condition(const std::string& condition) {
  // The first "=" decides, so that a name or a value in FIELD=VALUE may hold "<" and ">".
  const size_t equals = condition.find('=');
  const size_t last = equals != kNowhere ? equals : condition.find_first_of("<>");
  const bool is_pair =
      equals != kNowhere && equals > 0 && std::string_view("!<>").find(condition[equals - 1]) != kNowhere;
  const size_t first = is_pair ? last - 1 : last;
  if (last == kNowhere || first == 0) {
    fail<UsageError>(
        "--where is '{}', but must be FIELD=VALUE, FIELD!=VALUE or a bound such as 'year>=1900', in quotes", condition);
  }
  const char sign = condition[first];
  const bool is_bound = sign == '<' || sign == '>';
  const std::string field(is_bound ? trim(condition.substr(0, first)) : condition.substr(0, first));
  const std::string value = condition.substr(last + 1);
  auto filter = std::ranges::find(filters_, field, &Filter::field);
  if (filter == filters_.end()) filter = filters_.insert(filter, Filter{field});
  if (!is_bound) return (sign == '!' ? filter->unwanted : filter->wanted).push_back(value);
  const Quantity limit(value);
  if (!limit.number && !limit.period) {
    fail<UsageError>(
        "--where is '{}', but '{}' is neither a number such as 0.5 nor a date such as 2020-12-31; for a range, "
        "give --where once for each end",
        condition, value);
  }
  filter->bounds.push_back({limit, sign == '<', is_pair});
}

std::optional<bool> Fields::Filter::is_in_range(std::span<const std::string> values) const {
  bool is_unknown = values.empty();
  for (const std::string& text : values) {
    const Quantity value(text);
    const auto says = [&](std::optional<bool> answer) {
      return std::ranges::any_of(bounds, [&](const Bound& bound) { return bound.admits(value) == answer; });
    };
    if (says(false)) continue;
    if (!says(std::nullopt)) return true;
    is_unknown = true;
  }
  return is_unknown ? std::nullopt : std::optional(false);
}

std::vector<std::string> Fields::filter_fields() const {
  std::vector<std::string> names;
  for (const Filter& filter : filters_) names.push_back(filter.field);
  return names;
}

bool Fields::accepts(std::string_view record, Documents& documents,
                     const std::function<std::vector<std::string>(const std::string&)>& values_of) const {
  bool accepted = true;
  std::string uncompared;
  for (size_t index = 0; index < filters_.size(); ++index) {
    const Filter& filter = filters_[index];
    const bool was_seen = filter_seen_[index].load(std::memory_order_relaxed);
    if (!accepted && was_seen) continue;
    const std::vector<std::string> values = values_of(filter.field);
    if (!was_seen && !values.empty()) filter_seen_[index] = true;
    const auto has_any = [&](const auto& listed) { return std::ranges::find_first_of(values, listed) != values.end(); };
    accepted = accepted && (filter.wanted.empty() || has_any(filter.wanted)) && !has_any(filter.unwanted);
    if (!accepted || filter.bounds.empty()) continue;
    const auto may_mistake = [&](const Bound& bound) { return bound.may_mistake(Quantity(values[0])); };
    if (!values.empty() && std::ranges::any_of(filter.bounds, may_mistake))
      documents.note(Note::year_or_number, record, filter.field);
    const std::optional<bool> is_in_range = filter.is_in_range(values);
    accepted = is_in_range.value_or(true);
    if (is_in_range) continue;
    uncompared = filter.field + (values.empty() ? " is missing" : fmt::format(" is '{:.60}'", values[0]));
  }
  if (!accepted) {
    documents.note(Note::filtered_record, record);
  } else if (!uncompared.empty()) {
    documents.note(Note::uncompared_record, record, uncompared);
  }
  return accepted && uncompared.empty();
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
  fail("{}, and no record read has '{}'; name the right one with --text-field", first_without_text_,
       fmt::join(text_fields_, "' or '"));
}

void Fields::check_seen(Notes& notes) const {
  if (first_chunk_with_text_ == UINT64_MAX && !first_without_text_.empty()) fail_unseen();
  for (size_t index = 0; index < text_fields_.size(); ++index) {
    const std::string& name = text_fields_[index];
    if (!seen_[index] && name != "text") notes.add(Note::unseen_field, 1, [&] { return name; });
  }
  for (size_t index = 0; index < filters_.size(); ++index) {
    if (!filter_seen_[index]) notes.add(Note::unseen_field, 1, [&] { return filters_[index].field; });
  }
}

}  // namespace shardvec

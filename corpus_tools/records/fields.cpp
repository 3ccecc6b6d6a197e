#include "corpus_tools/records/fields.hpp"

#include <fmt/ranges.h>

#include "core/error.hpp"
#include "corpus_tools/strings.hpp"

namespace shardvec {
namespace {

constexpr uint64_t kRecordsToGiveUp = 100'000;

}  // namespace

Fields::Fields(const ReadSettings& settings)
    : are_chosen_(!settings.text_fields.empty() || !settings.filters.empty()),
      text_fields_(settings.text_fields.empty() ? std::vector<std::string>{"text"} : settings.text_fields),
      seen_(text_fields_.size()) {
  for (const std::string& condition : settings.filters) {
    const size_t equals = condition.find('=');
    const bool negated = equals != kNowhere && equals > 0 && condition[equals - 1] == '!';
    const std::string field = condition.substr(0, equals - (negated ? 1 : 0));
    if (equals == kNowhere || field.empty()) {
      fail<UsageError>("--where is '{}', but must be FIELD=VALUE or FIELD!=VALUE", condition);
    }
    auto filter = std::ranges::find(filters_, field, &Filter::field);
    if (filter == filters_.end()) filter = filters_.insert(filter, Filter{field});
    (negated ? filter->unwanted : filter->wanted).push_back(condition.substr(equals + 1));
  }
  filter_seen_ = std::vector<std::atomic<bool>>(filters_.size());
}

std::vector<std::string> Fields::filter_fields() const {
  std::vector<std::string> names;
  for (const Filter& filter : filters_) names.push_back(filter.field);
  return names;
}

bool Fields::accepts(const std::function<std::vector<std::string>(const std::string&)>& values_of) const {
  bool accepted = true;
  for (size_t index = 0; index < filters_.size(); ++index) {
    const Filter& filter = filters_[index];
    const bool was_seen = filter_seen_[index].load(std::memory_order_relaxed);
    if (!accepted && was_seen) continue;
    const std::vector<std::string> values = values_of(filter.field);
    if (!was_seen && !values.empty()) filter_seen_[index] = true;
    const auto has_any = [&](const auto& listed) { return std::ranges::find_first_of(values, listed) != values.end(); };
    accepted = accepted && (filter.wanted.empty() || has_any(filter.wanted)) && !has_any(filter.unwanted);
  }
  return accepted;
}

void Fields::saw_text_field(size_t index) {
  // Reading first keeps the cache line shared.
  if (!seen_[index].load(std::memory_order_relaxed)) seen_any_ = seen_[index] = true;
}

void Fields::saw_record_without_text(const std::function<std::string()>& describe) {
  if (seen_any_) return;
  const std::lock_guard lock(mutex_);
  if (records_without_text_++ == 0) first_without_text_ = describe();
  if (records_without_text_ >= kRecordsToGiveUp) fail_unseen();
}

void Fields::fail_unseen() const {
  fail("{}, and no record read has '{}'; name the right one with --text-field", first_without_text_,
       fmt::join(text_fields_, "' or '"));
}

void Fields::check_seen(Notes& notes) const {
  if (!seen_any_ && records_without_text_ > 0) fail_unseen();
  for (size_t index = 0; index < text_fields_.size(); ++index) {
    const std::string& name = text_fields_[index];
    if (!seen_[index] && name != "text") notes.add(Note::unseen_field, 1, [&] { return name; });
  }
  for (size_t index = 0; index < filters_.size(); ++index) {
    if (!filter_seen_[index]) notes.add(Note::unseen_field, 1, [&] { return filters_[index].field; });
  }
}

}  // namespace shardvec

#include "analysis/compare/groups.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "text/strings.hpp"
#include "text/tables/row.hpp"

namespace shardvec {
namespace {

constexpr size_t kMostValuesChecked = 1000;

// Values are compared as they are written, so "Left" is not "left", and R's "NA" is a value like any other.
void warn_of_doubtful_groups(std::span<const Groups::Group> groups, const std::set<std::string>& values,
                             const GroupSettings& settings, const Hooks& hooks) {
  for (const Groups::Group& group : groups) {
    if (settings.groups.empty() && is_missing_value(group.name)) {
      hooks.say(Level::warning, "'{}' is taken as a group; if it marks a missing {}, name the others in ⟦groups⟧",
                group.name, settings.by);
    }
  }
  for (const Groups::Group& group : groups) {
    const std::string key = heading_key(group.name);
    const auto twin = std::ranges::find_if(
        values, [&](const std::string& value) { return value != group.name && heading_key(value) == key; });
    if (twin == values.end() || std::ranges::all_of(key, is_digit)) continue;
    return hooks.say(Level::warning, "'{}' and '{}' are two values of '{}'; if they mean one group, spell them alike",
                     excerpt(group.name), excerpt(*twin), settings.by);
  }
}

}  // namespace

Groups::Groups(const Pack& pack, const GroupSettings& settings, const Hooks& hooks)
    : pack_(pack), settings_(settings), column_(field_of(pack, settings.by, "by")) {
  read_bins();
  const std::vector<std::string>& named = settings.groups;
  const bool has_bins = !settings.bin.empty() || !breaks_.empty();
  std::map<std::pair<long double, std::string>, uint64_t> found;
  std::set<std::string> values;
  std::string first_unreadable;
  for (RecordReader record(pack); record.next_document();) {
    const std::string_view value = record.values()[column_];
    const std::optional<Label> label = label_of(value);
    if (label && values.size() < kMostValuesChecked) values.insert(label->name);
    if (!label) {
      const bool is_blank = !has_bins || is_missing_value(value);
      if (++(is_blank ? blank_ : unreadable_) == 1 && !is_blank) first_unreadable = excerpt(value);
    } else if (const auto place = std::ranges::find(named, label->name); named.empty() || place != named.end()) {
      ++found[{named.empty() ? label->place : static_cast<long double>(place - named.begin()), label->name}];
    }
    if (found.size() > kMost) {
      fail(
          "{}: '{}' makes more than {} groups; choose some with ⟦groups⟧ or ⟦where⟧, or join dates or numbers with a "
          "wider ⟦bin⟧",
          pack.name(), settings.by, kMost);
    }
  }
  if (blank_ > 0)
    hooks.say(Level::warning, "documents left out because they have no {}: {}", settings.by, format_count(blank_));
  if (unreadable_ > 0) {
    hooks.say(
        Level::warning,
        "documents left out because their {} fits no bin: {}; the first is '{}', and dates must be like 2020-12-31",
        settings.by, format_count(unreadable_), first_unreadable);
  }
  std::vector<uint64_t> documents;
  for (const auto& [label, count] : found) groups_.push_back({label.second, documents.emplace_back(count)});
  for (const std::string& name : named) {
    if (std::ranges::count(groups_, name, &Group::name) > 0) continue;
    fail("{}: no document's {} is '{}'; check ⟦groups⟧ against the values that `info` shows", pack.name(), settings.by,
         name);
  }
  warn_of_doubtful_groups(groups_, values, settings, hooks);
  set_clusters(documents, "document", hooks);
}

uint64_t Groups::others() const {
  uint64_t rest = pack_.totals().documents - blank_ - unreadable_;
  for (const Group& group : groups_) rest -= group.documents;
  return rest;
}

void Groups::read_bins() {
  const std::string& bin = settings_.bin;
  width_ = bin == "year" ? 1 : parse_number<double>(bin).value_or(0);
  if (!bin.empty() && bin != "month" && !(width_ > 0 && std::isfinite(width_)))
    fail<UsageError>("⟦bin⟧ is '{}', but must be month, year or a number above 0", bin);
  for (const std::string& text : settings_.breaks) {
    const Quantity limit(text);
    const Bound start = {limit, false, true};
    const bool rises =
        breaks_.empty() || (breaks_.back().admits(limit) == true && start.admits(breaks_.back().limit) != true);
    if (!rises || (!limit.number && !limit.period))
      fail<UsageError>("⟦breaks⟧ has '{}', but must be rising numbers, or rising dates such as 2020-12-31", text);
    breaks_.push_back(start);
  }
}

std::optional<Groups::Label> Groups::label_of(std::string_view value) const {
  if (value.empty()) return std::nullopt;
  if (settings_.bin.empty() && breaks_.empty()) return Label{0, shown_value(value)};
  const Quantity quantity(value);
  if (!breaks_.empty()) {
    size_t passed = 0;
    for (const Bound& start : breaks_) {
      const std::optional<bool> is_past = start.admits(quantity);
      if (!is_past || start.may_mistake(quantity)) return std::nullopt;
      passed += *is_past ? 1 : 0;
    }
    return Label{static_cast<long double>(passed),
                 passed == 0 ? "before " + settings_.breaks[0] : "from " + settings_.breaks[passed - 1]};
  }
  // A date is binned as it is written, whatever its zone.
  const std::string_view date = quantity.period ? trim(value) : "";
  if (settings_.bin == "month")
    return date.size() < 7 ? std::nullopt : std::optional(Label{0, std::string(date.substr(0, 7))});
  const std::optional<double> number = parse_number<double>(date.empty() ? trim(value) : date.substr(0, 4));
  if (!number || !std::isfinite(*number) || (settings_.bin == "year" && date.empty())) return std::nullopt;
  // The nudge keeps 0.3 out of the bin that ends there.
  const double start = std::floor(*number / width_ + 1e-9) * width_;
  return Label{start, fmt::format("{:.12g}", start)};
}

std::optional<uint32_t> Groups::of(const RecordReader& record) const {
  const std::optional<Label> label = label_of(record.values()[column_]);
  const auto group = label ? std::ranges::find(groups_, label->name, &Group::name) : groups_.end();
  return group == groups_.end() ? std::nullopt : std::optional(static_cast<uint32_t>(group - groups_.begin()));
}

bool Groups::set_clusters(std::span<const uint64_t> clusters, std::string_view noun, const Hooks& hooks) {
  std::vector<std::string> lone;
  for (size_t group = 0; group < groups_.size(); ++group) {
    groups_[group].clusters = clusters[group];
    if (clusters[group] < 2) lone.push_back(excerpt(groups_[group].name));
  }
  std::erase_if(groups_, [](const Group& group) { return group.clusters < 2; });
  if (lone.empty() && groups_.size() < 2) {
    fail("{}: a comparison needs two groups, and '{}' makes {}; check ⟦by⟧, ⟦groups⟧, ⟦where⟧ and any bins",
         pack_.name(), settings_.by, groups_.size());
  }
  if (lone.empty()) return false;
  const std::string text =
      fmt::format("the group{} '{}' {} only one {}, and a test needs two or more in each", lone.size() == 1 ? "" : "s",
                  fmt::join(lone, "', '"), lone.size() == 1 ? "has" : "each have", noun);
  if (groups_.size() < 2 || !settings_.groups.empty())
    fail("{}: {}; compare wider groups, or give a finer field to ⟦cluster⟧", pack_.name(), text);
  hooks.say(Level::warning, "left out: {}", text);
  return true;
}

}  // namespace shardvec

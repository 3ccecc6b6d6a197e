#include "text/tables/conditions.hpp"

#include <chrono>
#include <cmath>

#include "core/error.hpp"
#include "text/strings.hpp"
#include "text/tables/row.hpp"

namespace shardvec {
namespace {

std::optional<long double> finite_number(std::string_view text) {
  const std::optional<long double> value = parse_number<long double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

// Takes that prefix and exactly so many digits, or leaves the text as it was.
std::optional<int> take_digits(std::string_view& text, std::string_view prefix, size_t count) {
  if (!text.starts_with(prefix)) return std::nullopt;
  const std::string_view digits = text.substr(prefix.size(), count);
  if (digits.size() < count || !std::ranges::all_of(digits, is_digit)) return std::nullopt;
  text.remove_prefix(prefix.size() + count);
  return parse_number<int>(digits);
}

// "Z", " UTC", "+01", "-0530" or "+05:30", as seconds ahead of UTC. No zone is UTC.
std::optional<int> parse_zone(std::string_view text) {
  text = trim(text);
  if (text.empty() || text == "Z" || text == "UTC") return 0;
  const bool is_behind = text.starts_with('-');
  const std::optional<int> hours = take_digits(text, is_behind ? "-" : "+", 2);
  const int minutes = take_digits(text, text.starts_with(':') ? ":" : "", 2).value_or(0);
  if (!hours || !text.empty()) return std::nullopt;
  return (is_behind ? -60 : 60) * (*hours * 60 + minutes);
}

std::optional<Quantity::Period> parse_time(std::string_view text, int64_t midnight) {
  const std::optional<int> hour = take_digits(text, text.starts_with(' ') ? " " : "T", 2);
  const std::optional<int> minute = take_digits(text, ":", 2);
  const std::optional<int> second = take_digits(text, ":", 2);
  if (second && text.starts_with('.'))
    text.remove_prefix(std::min(text.find_first_not_of("0123456789", 1), text.size()));
  const std::optional<int> zone = parse_zone(text);
  if (!hour || !minute || !zone || *hour > 23 || *minute > 59 || second.value_or(0) > 60) return std::nullopt;
  const int64_t begin = midnight + (*hour * 3600 + *minute * 60 + second.value_or(0) - *zone);
  return Quantity::Period{begin, begin + (second ? 1 : 60)};
}

std::optional<Quantity::Period> parse_period(std::string_view text) {
  namespace chrono = std::chrono;
  const std::optional<int> year = take_digits(text, "", 4);
  if (!year) return std::nullopt;
  const std::optional<int> month = take_digits(text, "-", 2);
  const std::optional<int> day = take_digits(text, "-", 2);
  const chrono::year_month_day first = chrono::year(*year) / month.value_or(1) / day.value_or(1);
  if (!first.ok()) return std::nullopt;
  const auto seconds_at = [](chrono::sys_days date) { return chrono::sys_seconds(date).time_since_epoch().count(); };
  if (!text.empty()) return day ? parse_time(text, seconds_at(first)) : std::nullopt;
  if (day) return Quantity::Period{seconds_at(first), seconds_at(chrono::sys_days(first) + chrono::days(1))};
  return Quantity::Period{seconds_at(first), seconds_at(first + chrono::months(month ? 1 : 12))};
}

}  // namespace

Quantity::Quantity(std::string_view text) : number(finite_number(trim(text))), period(parse_period(trim(text))) {}

bool Bound::may_mistake(const Quantity& value) const {
  return limit.period && limit.number >= 1900 && limit.number < 2100 && value.number >= 10'000;
}

std::optional<bool> Bound::admits(const Quantity& value) const {
  if (limit.number && value.number) {
    return *value.number == *limit.number ? is_inclusive : (*value.number < *limit.number) == is_upper;
  }
  if (!limit.period || !value.period) return std::nullopt;
  const int64_t edge = is_upper == is_inclusive ? limit.period->end : limit.period->begin;
  if (value.period->begin < edge && value.period->end > edge) return std::nullopt;
  return (value.period->begin < edge) == is_upper;
}

Conditions::Conditions(std::span<const std::string> typed) {
  for (const std::string& condition : typed) {
    // The first "=" decides, so that a name or a value in FIELD=VALUE may hold "<" and ">".
    const size_t equals = condition.find('=');
    const size_t last = equals != kNowhere ? equals : condition.find_first_of("<>");
    const bool is_pair =
        equals != kNowhere && equals > 0 && std::string_view("!<>").find(condition[equals - 1]) != kNowhere;
    const size_t first = is_pair ? last - 1 : last;
    if (last == kNowhere || first == 0) {
      fail<UsageError>(
          "⟦where⟧ is '{}', but must be FIELD=VALUE, FIELD!=VALUE or a bound such as 'year>=1900', in quotes",
          condition);
    }
    const char sign = condition[first];
    const bool is_bound = sign == '<' || sign == '>';
    const std::string field(is_bound ? trim(condition.substr(0, first)) : condition.substr(0, first));
    const std::string value = condition.substr(last + 1);
    if (std::ranges::count(fields_, field) == 0) fields_.push_back(field);
    tests_.resize(fields_.size());
    Test& test = tests_[std::ranges::find(fields_, field) - fields_.begin()];
    if (!is_bound) {
      (sign == '!' ? test.unwanted : test.wanted).push_back(value);
    } else if (const Quantity limit(value); limit.number || limit.period) {
      test.bounds.push_back({limit, sign == '<', is_pair});
    } else {
      fail<UsageError>(
          "⟦where⟧ is '{}', but '{}' is neither a number such as 0.5 nor a date such as 2020-12-31; for a range, "
          "give ⟦where⟧ once for each end",
          condition, value);
    }
  }
}

// Met if any value is within all the bounds.
Conditions::Verdict Conditions::judge_bounds(size_t field, std::span<const std::string> values,
                                             std::string& why) const {
  const std::vector<Bound>& bounds = tests_[field].bounds;
  Verdict verdict = std::ranges::all_of(values, is_missing_value) ? Verdict::blank : Verdict::unmet;
  if (verdict == Verdict::blank && why.empty()) why = fields_[field];
  for (const std::string& text : values) {
    if (is_missing_value(text)) continue;
    const Quantity value(text);
    const auto says = [&](std::optional<bool> answer) {
      return std::ranges::any_of(bounds, [&](const Bound& bound) { return bound.admits(value) == answer; });
    };
    const bool may_be_date = std::ranges::any_of(bounds, [&](const Bound& bound) { return bound.may_mistake(value); });
    if (!may_be_date && says(false)) continue;
    if (!may_be_date && !says(std::nullopt)) return Verdict::met;
    verdict = Verdict::doubtful;
    why = fmt::format("⟦where⟧ cannot compare {}, which is '{}', with its bound ({})", fields_[field], excerpt(text),
                      may_be_date ? "write the bound as 2020.0 if it is a number, and save dates as 2020-12-31"
                                  : "both must be numbers such as 1234.5, or dates such as 2020-12-31");
  }
  return verdict;
}

Conditions::Verdict Conditions::judge(const std::function<std::vector<std::string>(size_t)>& values_of,
                                      std::string& why) const {
  Verdict verdict = Verdict::met;
  for (size_t field = 0; field < fields_.size(); ++field) {
    const Test& test = tests_[field];
    const std::vector<std::string> values = values_of(field);
    const auto has_any = [&](const auto& listed) { return std::ranges::find_first_of(values, listed) != values.end(); };
    if ((!test.wanted.empty() && !has_any(test.wanted)) || has_any(test.unwanted)) return Verdict::unmet;
    const Verdict own = test.bounds.empty() ? Verdict::met : judge_bounds(field, values, why);
    if (own == Verdict::unmet) return own;
    verdict = std::max(verdict, own);
  }
  return verdict;
}

}  // namespace shardvec

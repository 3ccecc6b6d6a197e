#include "text/tables/quantity.hpp"

#include <charconv>
#include <chrono>
#include <cmath>

#include "text/strings.hpp"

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
  int value = 0;
  std::from_chars(digits.data(), digits.data() + count, value);
  return value;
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

}  // namespace shardvec

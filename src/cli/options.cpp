#include "cli/options.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "shardvec/core/error.hpp"
#include "shardvec/core/json.hpp"
#include "shardvec/core/text.hpp"
#include "shardvec/machine/limits.hpp"

namespace shardvec::cli {
namespace {

[[noreturn]] void refuse(const Option& option, const std::string& text, std::string_view expected) {
  fail<UsageError>("{}{} is '{}', but must be {}", option.is_positional ? "" : "--", option.name, text, expected);
}

double parse_number(const Option& option, const std::string& text, bool whole, double type_limit) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const double lowest = whole ? std::max(option.lowest, 0.0) : option.lowest;
  const double highest = std::min(option.highest, type_limit);
  if (error == std::errc() && end == text.data() + text.size() && std::isfinite(value) && value >= lowest &&
      value <= highest && (!whole || value == std::floor(value))) {
    return value;
  }
  std::string expected = whole ? "a whole number" : "a number";
  if (std::isfinite(option.highest) || value > highest) {
    expected += fmt::format(" from {} to {}", lowest, highest);
  } else if (std::isfinite(lowest)) {
    expected += fmt::format(", {} or more", lowest);
  }
  refuse(option, text, expected);
}

void parse_into(const Option& option, const std::string& text, double& target) {
  target = parse_number(option, text, false, std::numeric_limits<double>::max());
}

void parse_into(const Option& option, const std::string& text, uint32_t& target) {
  target = static_cast<uint32_t>(parse_number(option, text, true, UINT32_MAX));
}

void parse_into(const Option& option, const std::string& text, uint64_t& target) {
  // A double would round a long seed, so only notation such as 1e6 goes through one.
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), target);
  const bool exact = error == std::errc() && end == text.data() + text.size();
  const double value = parse_number(option, text, true, exact ? 0x1p64 : 0x1p53);
  if (!exact) target = static_cast<uint64_t>(value);
}

void parse_into(const Option& option, const std::string& text, std::string& target) {
  // An unset shell variable is the usual cause, and would otherwise switch the option off in silence.
  if (text.empty()) refuse(option, text, "something");
  target = text;
}

void parse_into(const Option& option, const std::string& text, std::vector<std::string>& target) {
  if (!option.was_given) target.clear();
  parse_into(option, text, target.emplace_back());
}

template <class T>
void parse_into(const Option& option, const std::string& text, std::optional<T>& target) {
  parse_into(option, text, target.emplace());
}

template <class T>
Json to_json(const T& value) {
  return value;
}

template <class T>
Json to_json(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

template <class T>
std::string to_text(const T& value) {
  return fmt::format("{}", value);
}

template <class T>
std::string to_text(const std::optional<T>& value) {
  return value ? to_text(*value) : "";
}

std::string to_text(const std::vector<std::string>& values) { return fmt::format("{}", fmt::join(values, ", ")); }

}  // namespace

std::string Option::key() const {
  std::string text = name;
  std::ranges::replace(text, '-', '_');
  return text;
}

Option& Option::short_name(char short_letter) {
  letter = short_letter;
  return *this;
}

Option& Option::required() {
  is_required = true;
  return *this;
}

Option& Option::range(double low, double high) {
  lowest = low;
  highest = high;
  return *this;
}

Option& Option::default_is(std::string text) {
  default_text = std::move(text);
  return *this;
}

Option& Options::declare(std::string name, std::string value_name, std::string help) {
  Option& option = options_.emplace_back();
  option.name = std::move(name);
  option.value_name = std::move(value_name);
  option.help = std::move(help);
  option.section = section_;
  return option;
}

template <class T>
Option& Options::add(std::string name, T& target, std::string value_name, std::string help) {
  Option& option = declare(std::move(name), std::move(value_name), std::move(help));
  option.is_repeatable = std::is_same_v<T, std::vector<std::string>>;
  option.default_text = to_text(target);
  option.store = [&target](const Option& self, const std::string& text) { parse_into(self, text, target); };
  option.value = [&target] { return to_json(target); };
  return option;
}

template Option& Options::add(std::string, std::string&, std::string, std::string);
template Option& Options::add(std::string, std::vector<std::string>&, std::string, std::string);
template Option& Options::add(std::string, uint32_t&, std::string, std::string);
template Option& Options::add(std::string, uint64_t&, std::string, std::string);
template Option& Options::add(std::string, double&, std::string, std::string);
template Option& Options::add(std::string, std::optional<uint32_t>&, std::string, std::string);
template Option& Options::add(std::string, std::optional<uint64_t>&, std::string, std::string);
template Option& Options::add(std::string, std::optional<double>&, std::string, std::string);

Option& Options::flag(std::string name, bool& target, std::string help) {
  Option& option = declare(std::move(name), "", std::move(help));
  option.store = [&target](const Option& self, const std::string& text) {
    target = text.empty() || text == "true" || text == "yes" || text == "on" || text == "1";
    if (!target && text != "false" && text != "no" && text != "off" && text != "0") refuse(self, text, "true or false");
  };
  option.value = [&target] { return Json(target); };
  return option;
}

Option& Options::bytes(std::string name, uint64_t& target, std::string help) {
  Option& option = add(std::move(name), target, "SIZE", std::move(help));
  option.store = [&target](const Option& self, const std::string& text) {
    const std::optional<uint64_t> parsed = parse_bytes(text);
    if (!parsed || *parsed == 0) refuse(self, text, "a size such as 512M or 2G");
    target = *parsed;
  };
  return option.default_is(target == 0 ? "" : format_bytes(target));
}

Option& Options::seconds(std::string name, double& target, std::string help) {
  Option& option = add(std::move(name), target, "TIME", std::move(help));
  option.store = [&target](const Option& self, const std::string& text) {
    const std::optional<double> parsed = parse_seconds(text);
    if (!parsed || *parsed == 0) refuse(self, text, "a time with its unit, such as 90s, 45m, 2h or 1-12:00:00");
    target = *parsed;
  };
  return option.default_is(target == 0 ? "" : format_seconds(target));
}

Option& Options::add_choice(std::string name, std::vector<std::string> names, std::string help,
                            std::function<size_t()> get, std::function<void(size_t)> set) {
  Option& option = declare(std::move(name), fmt::format("{}", fmt::join(names, "|")), std::move(help));
  option.default_text = names.at(get());
  option.choices = names;
  option.store = [set = std::move(set)](const Option& self, const std::string& text) {
    const auto found = std::ranges::find(self.choices, text);
    if (found == self.choices.end()) refuse(self, text, fmt::format("one of {}", fmt::join(self.choices, ", ")));
    set(static_cast<size_t>(found - self.choices.begin()));
  };
  option.value = [get = std::move(get), names = std::move(names)] { return Json(names.at(get())); };
  return option;
}

Option& Options::threads(uint32_t& target) {
  target = job_limits().cpus;
  return add("threads", target, "N", "Threads to use").range(1, 4096).default_is("the CPUs the job may use");
}

Option& Options::config() {
  return add("config", config_path_, "FILE", "Read options from `name = value` lines; the command line wins");
}

bool Options::given(std::string_view name) const {
  return std::ranges::any_of(options_, [&](const Option& option) { return option.name == name && option.was_given; });
}

void Options::check_required() const {
  for (const Option& option : options_) {
    if (!option.is_required || option.was_given) continue;
    fail<UsageError>("{}{} is missing: {}", option.is_positional ? "" : "--", option.name, option.help);
  }
}

Json Options::values() const {
  Json values = Json::object();
  for (const Option& option : options_) {
    if (!option.is_positional) values[option.key()] = option.value();
  }
  return values;
}

}  // namespace shardvec::cli

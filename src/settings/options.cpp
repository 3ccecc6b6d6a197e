#include "settings/options.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"

namespace shardvec {
namespace {

[[noreturn]] void refuse(const Option& option, const std::string& text, std::string_view expected) {
  fail<UsageError>("{} is '{}', but must be {}", option.label(), text, expected);
}

std::string in_lower_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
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
  if (text.find(',') != std::string::npos) expected += ", written with no comma";
  refuse(option, text, expected);
}

void parse_into(const Option& option, const std::string& text, bool* target) {
  const std::string word = in_lower_case(text);
  *target = word.empty() || word == "true" || word == "yes" || word == "on" || word == "1";
  if (!*target && word != "false" && word != "no" && word != "off" && word != "0")
    refuse(option, text, "true or false");
}

void parse_into(const Option& option, const std::string& text, double* target) {
  if (option.unit == Option::Unit::none) {
    *target = parse_number(option, text, false, std::numeric_limits<double>::max());
    return;
  }
  *target = parse_seconds(text).value_or(0);
  if (*target == 0) refuse(option, text, "a time with its unit, such as 90s, 45m, 2h or 1-12:00:00");
}

void parse_into(const Option& option, const std::string& text, uint32_t* target) {
  *target = static_cast<uint32_t>(parse_number(option, text, true, UINT32_MAX));
}

void parse_into(const Option& option, const std::string& text, uint64_t* target) {
  if (option.unit == Option::Unit::bytes) {
    *target = parse_bytes(text).value_or(0);
    if (*target == 0) refuse(option, text, "a size such as 512M or 2G");
    return;
  }
  // A double would round a long seed, so only notation such as 1e6 goes through one.
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), *target);
  const bool exact = error == std::errc() && end == text.data() + text.size();
  const double value = parse_number(option, text, true, exact ? 0x1p64 : 0x1p53);
  if (!exact) *target = static_cast<uint64_t>(value);
}

void parse_into(const Option& option, const std::string& text, std::string* target) {
  // An unset shell variable is the usual cause, and would otherwise switch the option off in silence.
  if (text.empty()) refuse(option, text, "something");
  *target = text;
}

void parse_into(const Option& option, const std::string& text, std::vector<std::string>* target) {
  if (!option.was_given) target->clear();
  parse_into(option, text, &target->emplace_back());
}

void parse_into(const Option& option, const std::string& text, ChoiceTarget target) {
  const auto found = std::ranges::find(option.choices, in_lower_case(text));
  if (found == option.choices.end()) refuse(option, text, fmt::format("one of {}", fmt::join(option.choices, ", ")));
  target.set(target.variable, static_cast<size_t>(found - option.choices.begin()));
}

template <class T>
void parse_into(const Option& option, const std::string& text, std::optional<T>* target) {
  parse_into(option, text, &target->emplace());
}

template <class T>
Json json_of(const Option& /*option*/, T* target) {
  return *target;
}

template <class T>
Json json_of(const Option& /*option*/, std::optional<T>* target) {
  return *target ? Json(**target) : Json();
}

Json json_of(const Option& option, ChoiceTarget target) {
  const std::optional<size_t> index = target.get(target.variable);
  return index && *index < option.choices.size() ? Json(option.choices[*index]) : Json();
}

std::string text_of(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_array()) return fmt::format("{}", fmt::join(value.get<std::vector<std::string>>(), ", "));
  if (value.is_number_float()) return fmt::format("{}", value.get<double>());
  return value.is_null() ? "" : compact_json(value);
}

std::string with_dashes(std::string name) {
  std::ranges::replace(name, '_', '-');
  return name;
}

template <class... Kinds>
bool holds_any(const Option::Target& target) {
  return (std::holds_alternative<Kinds*>(target) || ...);
}

}  // namespace

std::string key_of(std::string name) {
  std::ranges::replace(name, '-', '_');
  return name;
}

std::string Option::label() const { return is_positional ? name : "⟦" + name + "⟧"; }

void Option::store(const std::string& text) {
  std::visit([&](auto variable) { parse_into(*this, text, variable); }, target);
  was_given = true;
}

void Option::check() const {
  const Json number = value();
  if (number.is_number()) parse_number(*this, text(), number.is_number_integer(), std::numeric_limits<double>::max());
}

Json Option::value() const {
  return std::visit([&](auto variable) { return json_of(*this, variable); }, target);
}

std::string Option::text() const { return text_of(value()); }

Option& Option::one_of(std::vector<std::string> names) {
  choices = std::move(names);
  return takes(fmt::format("{}", fmt::join(choices, "|"))).default_is(text());
}

Option& Option::in_bytes() {
  unit = Unit::bytes;
  return takes("SIZE").default_is(value() == 0 ? "" : format_bytes(value()));
}

Option& Option::in_seconds() {
  unit = Unit::seconds;
  return takes("TIME").default_is(value() == 0 ? "" : format_seconds(value()));
}

Option& Option::needs(std::string other, std::string reason) {
  ties.push_back({std::move(other), true, std::move(reason)});
  return *this;
}

Option& Option::excludes(std::string other) {
  ties.push_back({std::move(other), false, ""});
  return *this;
}

Option& Option::counts_threads() {
  return range(1, 4096).default_is("the CPUs the job may use, up to OMP_NUM_THREADS");
}

Option& Options::declare(std::string name, Option::Target target, std::string help) {
  Option& option = options_.emplace_back(Option{target, with_dashes(std::move(name)), std::move(help), section_});
  if (option.is_flag()) return option;
  option.value_name = holds_any<std::string, std::vector<std::string>>(target) ? "FILE" : "N";
  if (holds_any<double, std::optional<double>>(target)) option.value_name = "X";
  return option.default_is(option.text());
}

Option& Options::positional(std::string placeholder, Option::Target variable, std::string help) {
  Option& option = declare(std::move(placeholder), variable, std::move(help)).takes("");
  option.is_positional = true;
  return option;
}

const Option* Options::find(std::string_view name) const {
  const auto found = std::ranges::find(options_, name, &Option::name);
  return found == options_.end() ? nullptr : &*found;
}

Option& Options::at(std::string_view name, std::string_view as_typed) {
  const std::string flag = with_dashes(std::string(name));
  std::vector<std::string> names;
  for (Option& option : options_) {
    if (option.is_positional) continue;
    if (option.name == flag) return option;
    names.push_back(option.name);
  }
  const std::optional<std::string> nearest = nearest_spelling(flag, names);
  fail<UsageError>("unknown option {}{}", as_typed.empty() ? name : as_typed,
                   nearest ? fmt::format("; did you mean ⟦{}⟧?", *nearest) : "");
}

const Option* Options::opposite_of(std::string_view name) const {
  const Option* flag = find(name.starts_with("no-") ? std::string(name.substr(3)) : fmt::format("no-{}", name));
  return flag != nullptr && flag->is_flag() && find(name) == nullptr ? flag : nullptr;
}

Option& Options::store(std::string_view name, const std::string& text, std::string_view as_typed) {
  const Option* flag = opposite_of(name);
  Option& option = at(flag != nullptr ? flag->name : name, as_typed);
  option.store(text);
  if (flag != nullptr) option.store(option.value() == true ? "false" : "true");
  return option;
}

bool Options::was_given(std::string_view name) const { return find(name) != nullptr && find(name)->was_given; }

bool Options::given(std::string_view name) const { return was_given(name) && find(name)->value() != false; }

void Options::check_given() const {
  for (const Option& option : options_) {
    if (option.is_required && !option.was_given) fail<UsageError>("{} is missing: {}", option.label(), option.help);
    for (const auto& [other, is_needed, reason] : option.ties) {
      if (!given(option.name) || find(other) == nullptr || given(other) == is_needed) continue;
      if (!is_needed) fail<UsageError>("⟦{}⟧ and ⟦{}⟧ exclude each other; give one", option.name, other);
      const std::string& value_name = find(other)->value_name;
      fail<UsageError>("⟦{}⟧ needs ⟦{}⟧{}{}, {}", option.name, other, value_name.empty() ? "" : " ", value_name,
                       reason);
    }
  }
}

Json Options::values() const {
  Json values = Json::object();
  for (const Option& option : options_) {
    if (!option.is_positional) values[option.key()] = option.value();
  }
  return values;
}

}  // namespace shardvec

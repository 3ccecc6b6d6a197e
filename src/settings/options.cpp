#include "settings/options.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"

namespace shardvec {
namespace {

std::string with_dashes(std::string name) {
  std::ranges::replace(name, '_', '-');
  return name;
}

template <class... Kinds>
bool holds_any(const Option::Target& target) {
  return (std::holds_alternative<Kinds*>(target) || ...);
}

}  // namespace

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

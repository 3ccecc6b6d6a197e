// A command's options, each declared once and bound to the variable that holds its default and receives its value.
// Parsing, help, the reference pages and reports all follow from these declarations.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "shardvec/core/json_fwd.hpp"

namespace shardvec::cli {

struct Option {
  std::string name;        // "min-count"; for a positional, its placeholder, "INPUT"
  std::string value_name;  // "N"; empty for a flag
  std::string help;
  std::string section;
  std::string default_text;  // empty if there is none worth showing
  std::vector<std::string> choices;
  char letter = '\0';
  bool is_positional = false;
  bool is_repeatable = false;
  bool is_required = false;
  bool was_given = false;
  double lowest = -std::numeric_limits<double>::infinity();
  double highest = std::numeric_limits<double>::infinity();
  // Throws a UsageError that says what was expected.
  std::function<void(const Option&, const std::string&)> store;
  std::function<Json()> value;

  // The name with underscores.
  std::string key() const;

  Option& short_name(char short_letter);
  Option& required();
  Option& range(double low, double high = std::numeric_limits<double>::infinity());
  // For a default that depends on the machine or on other options.
  Option& default_is(std::string text);
};

class Options {
 public:
  // Later declarations are listed under this heading.
  void section(std::string heading) { section_ = std::move(heading); }

  Option& flag(std::string name, bool& target, std::string help);
  // T is std::string, uint32_t, uint64_t, double, an optional of one of those numbers, or, for an option that may be
  // repeated, std::vector<std::string>.
  template <class T>
  Option& add(std::string name, T& target, std::string value_name, std::string help);
  // "2G". A default of 0 is not shown.
  Option& bytes(std::string name, uint64_t& target, std::string help);
  // "90s", "2h", "1-12:00:00". A default of 0 is not shown.
  Option& seconds(std::string name, double& target, std::string help);
  // A std::string, or last of all a std::vector<std::string>.
  template <class T>
  Option& positional(std::string placeholder, T& target, std::string help) {
    Option& option = add(std::move(placeholder), target, "", std::move(help));
    option.is_positional = true;
    return option;
  }

  // `names` lists the enumerators in order, from 0.
  template <class Enum>
  Option& choice(std::string name, Enum& target, std::vector<std::string> names, std::string help) {
    return add_choice(
        std::move(name), std::move(names), std::move(help), [&target] { return static_cast<size_t>(target); },
        [&target](size_t index) { target = static_cast<Enum>(index); });
  }

  // --threads, by default the CPUs that the job may use.
  Option& threads(uint32_t& target);
  Option& config();

  // Stores the arguments, then whatever a --config file sets that they do not.
  void parse(std::span<const std::string> arguments);
  void check_required() const;

  const std::deque<Option>& all() const { return options_; }
  bool given(std::string_view name) const;
  // Every named option's value, by its key.
  Json values() const;

 private:
  Option& declare(std::string name, std::string value_name, std::string help);
  Option& add_choice(std::string name, std::vector<std::string> names, std::string help, std::function<size_t()> get,
                     std::function<void(size_t)> set);

  std::deque<Option> options_;
  std::string section_ = "Options";
  std::string config_path_;
};

}  // namespace shardvec::cli

// A setting by name: what is known about it, and the variable that holds its default and receives its value.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/json_fwd.hpp"

namespace shardvec {

// The name with underscores, as reports and the public API spell it.
std::string key_of(std::string name);

// An enum, or an optional one, seen as the number of its enumerator.
struct ChoiceTarget {
  void* variable;
  std::optional<size_t> (*get)(const void* variable);
  void (*set)(void* variable, size_t index);
};

struct Option {
  using Target = std::variant<bool*, uint32_t*, uint64_t*, double*, std::optional<uint32_t>*, std::optional<uint64_t>*,
                              std::optional<double>*, std::string*, std::vector<std::string>*, ChoiceTarget>;
  enum class Unit { none, bytes, seconds };
  static constexpr double kUnbounded = std::numeric_limits<double>::infinity();

  // Another option that must be given with this one, or must not be.
  struct Tie {
    std::string other;
    bool is_needed;
    std::string reason;
  };

  Target target;
  std::string name;  // "min-count"; for a positional, its placeholder, "INPUT"
  std::string help;
  std::string section;
  std::string value_name = {};    // "N"; empty for a flag
  std::string default_text = {};  // empty if there is none worth showing
  std::vector<std::string> choices = {};
  std::vector<Tie> ties = {};
  Unit unit = Unit::none;
  char letter = '\0';
  bool is_positional = false;
  bool is_required = false;
  bool was_given = false;
  double lowest = -kUnbounded;
  double highest = kUnbounded;

  std::string key() const { return key_of(name); }
  // As a message names it, or a positional's placeholder.
  std::string label() const;
  bool is_flag() const { return std::holds_alternative<bool*>(target); }
  bool is_repeatable() const { return std::holds_alternative<std::vector<std::string>*>(target); }

  // Both throw a UsageError that says what was expected. The second is for a value that was assigned, not stored.
  void store(const std::string& text);
  void check() const;
  Json value() const;
  // Empty if it is unset.
  std::string text() const;

  // The rest are for declarations, and chain.
  Option& named(std::string flag) { return with(name, std::move(flag)); }
  Option& takes(std::string placeholder) { return with(value_name, std::move(placeholder)); }
  Option& short_name(char short_letter) { return with(letter, short_letter); }
  Option& required() { return with(is_required, true); }
  Option& range(double low, double high = kUnbounded) { return with(lowest, low).with(highest, high); }
  // The enumerators in order, from 0.
  Option& one_of(std::vector<std::string> names);
  // "2G"; "90s", "2h" or "1-12:00:00". A default of 0 is not shown.
  Option& in_bytes();
  Option& in_seconds();
  // For a default that depends on the machine or on other options.
  Option& default_is(std::string words) { return with(default_text, std::move(words)); }
  // "--classes needs --save-classes FILE, <reason>"
  Option& needs(std::string other, std::string reason);
  Option& excludes(std::string other);
  // What --threads has in common everywhere.
  Option& counts_threads();

 private:
  template <class T>
  Option& with(T& member, T value) {
    member = std::move(value);
    return *this;
  }
};

}  // namespace shardvec

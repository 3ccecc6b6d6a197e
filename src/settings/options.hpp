// A set of options, bound to their variables. Parsing, help, reports, checkpoints and the public API all read one.
//
// A struct declares each of its settings once, as a line that is both the member and its option:
//
//   SHARDVEC_SETTING(uint32_t, min_count, 5, "Leave out rarer words", range(1));
//
// That is the type, the member (which names the flag), the default, the help, and any of Option's chaining calls.
#pragma once

#include <algorithm>
#include <array>
#include <deque>
#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "core/json_fwd.hpp"
#include "machine/limits.hpp"

// Each leaves an overload that is told apart by its line, which is how Options::bind finds them, and in order.
#define SHARDVEC_DECLARE(...)                                                                            \
  void declare_line(::shardvec::Options& options, ::shardvec::DeclaredOnLine<__LINE__>) { __VA_ARGS__; } \
  static_assert(__LINE__ < ::shardvec::kMostSettingLines)
#define SHARDVEC_SETTING(Type, member, initial, help, ...) \
  Type member = initial;                                   \
  SHARDVEC_DECLARE(options.setting(#member, member, help) __VA_OPT__(.) __VA_ARGS__)
// A member that has settings of its own.
#define SHARDVEC_GROUP(Type, member) \
  Type member = {};                  \
  SHARDVEC_DECLARE(options.bind(member))
// Help lists the settings below it under this heading.
#define SHARDVEC_SECTION(heading) SHARDVEC_DECLARE(options.section(heading))
#define SHARDVEC_THREADS() \
  SHARDVEC_SETTING(uint32_t, threads, ::shardvec::job_limits().cpus, "Threads to use", counts_threads())

namespace shardvec {

// The name with underscores, as reports and the public API spell it.
std::string key_of(std::string name);

// An enum, or an optional one, seen as the number of its enumerator.
struct ChoiceTarget {
  void* variable;
  std::optional<size_t> (*get)(const void* variable);
  void (*set)(void* variable, size_t index);
};

// A setting by name: what is known about it, and the variable that holds its default and receives its value.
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

inline constexpr int kMostSettingLines = 200;

template <int>
struct DeclaredOnLine {};

class Options;

template <class Group, int kLine>
concept DeclaresOnLine = requires(Group& group, Options& options) {
  group.declare_line(options, DeclaredOnLine<kLine>());
};

class Options {
 public:
  // Every setting of a struct, which must then stay where it is.
  template <class Group>
  void bind(Group& group) {
    bind_from<Group, next_line<Group>(0)>(group);
  }

  // Those of these names, under the heading in force.
  template <class Group>
  void bind(Group& group, std::initializer_list<std::string_view> names) {
    Options whole;
    whole.bind(group);
    for (const std::string_view name : names) options_.emplace_back(whole.at(name)).section = section_;
  }

  // All but those of these names.
  template <class Group>
  void bind_except(Group& group, std::initializer_list<std::string_view> names) {
    Options whole;
    whole.bind(group);
    for (Option& option : whole.options_) {
      if (std::ranges::count(names, option.name) > 0) continue;
      if (option.section != Options().section_) section_ = option.section;
      options_.emplace_back(std::move(option)).section = section_;
    }
  }

  // Later declarations are listed under this heading.
  void section(std::string heading) { section_ = std::move(heading); }

  // The variable is any of Option::Target's, an enum or an optional enum. Underscores in the name become dashes.
  template <class T>
  Option& setting(std::string name, T& variable, std::string help) {
    if constexpr (std::is_constructible_v<Option::Target, T*>) {
      return declare(std::move(name), &variable, std::move(help));
    } else {
      return declare(std::move(name), choice_target(variable), std::move(help));
    }
  }

  // A std::string, or last of all a std::vector<std::string>.
  Option& positional(std::string placeholder, Option::Target variable, std::string help);

  // By flag or by key. An unknown name is a UsageError that suggests the nearest; `as_typed` is for that message.
  Option& at(std::string_view name, std::string_view as_typed = {});
  const Option* find(std::string_view name) const;
  // The flag that this name switches off, if any: "no-center" is center's opposite, and "header" is no-header's.
  const Option* opposite_of(std::string_view name) const;
  // As a command line does: the name may be a flag's opposite.
  Option& store(std::string_view name, const std::string& text, std::string_view as_typed = {});
  std::deque<Option>& all() { return options_; }
  const std::deque<Option>& all() const { return options_; }
  // With any value; and the same, but not for a flag that was switched off.
  bool was_given(std::string_view name) const;
  bool given(std::string_view name) const;
  // Throws a UsageError for a required option that is missing, or for one that lacks or clashes with another.
  void check_given() const;
  // Every named option's value, by its key.
  Json values() const;

 private:
  // Only the lines that declare something become code, which keeps the build quick.
  template <class Group>
  static constexpr auto kDeclares = []<int... kLines>(std::integer_sequence<int, kLines...>) {
    return std::array{DeclaresOnLine<Group, kLines>...};
  }
  (std::make_integer_sequence<int, kMostSettingLines>());

  template <class Group>
  static consteval int next_line(int line) {
    while (line < kMostSettingLines && !kDeclares<Group>[line]) ++line;
    return line;
  }

  template <class Group, int kLine>
  void bind_from(Group& group) {
    if constexpr (kLine < kMostSettingLines) {
      group.declare_line(*this, DeclaredOnLine<kLine>());
      bind_from<Group, next_line<Group>(kLine + 1)>(group);
    }
  }

  template <class T>
  static ChoiceTarget choice_target(T& variable) {
    using Maybe = decltype(std::optional(variable));
    return {&variable,
            [](const void* from) {
              const Maybe value = *static_cast<const T*>(from);
              return value ? std::optional(static_cast<size_t>(*value)) : std::nullopt;
            },
            [](void* to, size_t index) { *static_cast<T*>(to) = static_cast<typename Maybe::value_type>(index); }};
  }

  Option& declare(std::string name, Option::Target target, std::string help);

  std::deque<Option> options_;
  std::string section_ = "Options";
};

// Throws a UsageError for a value outside its setting's range.
template <class Group>
void check_ranges(Group group) {
  Options options;
  options.bind(group);
  for (const Option& option : options.all()) option.check();
}

}  // namespace shardvec

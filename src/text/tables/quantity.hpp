// The numbers and ISO 8601 dates that a filter's range compares.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace shardvec {

// Four digits are both a number and a year. Other text is one of the two, or neither.
struct Quantity {
  // Seconds since 1970 in UTC. A date stands for all of its year, month, day, minute or second.
  struct Period {
    int64_t begin;
    int64_t end;
  };

  explicit Quantity(std::string_view text);

  std::optional<long double> number;  // wide enough for 64-bit ids
  std::optional<Period> period;
};

struct Bound {
  Quantity limit;
  bool is_upper;
  bool is_inclusive;

  // Nothing if the value is of another kind, or is a period that lies on both sides.
  std::optional<bool> admits(const Quantity& value) const;
  // Whether the limit looks like a year, and the value like a spreadsheet's count of days or a count of seconds.
  bool may_mistake(const Quantity& value) const;
};

}  // namespace shardvec

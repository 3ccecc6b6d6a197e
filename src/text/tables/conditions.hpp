// The conditions of --where, for the records of a corpus and the rows of a table alike. Threads may share them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shardvec {

// A number or an ISO 8601 date. Four digits are both a number and a year, and other text may be neither.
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

class Conditions {
 public:
  // Throws a UsageError for one that is mistyped.
  explicit Conditions(std::span<const std::string> typed);

  // Each once.
  const std::vector<std::string>& fields() const { return fields_; }

  enum class Verdict { met, unmet, blank, doubtful };
  // `values_of` takes a place in fields(), and gives none if the record lacks that field, and several for an array.
  // A bound has no value to compare if the verdict is `blank`. `why` then names the field, as it explains a doubt.
  Verdict judge(const std::function<std::vector<std::string>(size_t)>& values_of, std::string& why) const;

 private:
  struct Test {
    std::vector<std::string> wanted;
    std::vector<std::string> unwanted;
    std::vector<Bound> bounds;
  };
  Verdict judge_bounds(size_t field, std::span<const std::string> values, std::string& why) const;

  std::vector<std::string> fields_;
  std::vector<Test> tests_;  // one for each field
};

}  // namespace shardvec

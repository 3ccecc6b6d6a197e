// The conditions of --where, for the records of a corpus and the rows of a table alike. Threads may share them.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "text/tables/quantity.hpp"

namespace shardvec {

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

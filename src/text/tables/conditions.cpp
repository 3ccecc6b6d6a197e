#include "text/tables/conditions.hpp"

#include "core/error.hpp"
#include "text/strings.hpp"
#include "text/tables/row.hpp"

namespace shardvec {

Conditions::Conditions(std::span<const std::string> typed) {
  for (const std::string& condition : typed) {
    // The first "=" decides, so that a name or a value in FIELD=VALUE may hold "<" and ">".
    const size_t equals = condition.find('=');
    const size_t last = equals != kNowhere ? equals : condition.find_first_of("<>");
    const bool is_pair =
        equals != kNowhere && equals > 0 && std::string_view("!<>").find(condition[equals - 1]) != kNowhere;
    const size_t first = is_pair ? last - 1 : last;
    if (last == kNowhere || first == 0) {
      fail<UsageError>(
          "⟦where⟧ is '{}', but must be FIELD=VALUE, FIELD!=VALUE or a bound such as 'year>=1900', in quotes",
          condition);
    }
    const char sign = condition[first];
    const bool is_bound = sign == '<' || sign == '>';
    const std::string field(is_bound ? trim(condition.substr(0, first)) : condition.substr(0, first));
    const std::string value = condition.substr(last + 1);
    if (std::ranges::count(fields_, field) == 0) fields_.push_back(field);
    tests_.resize(fields_.size());
    Test& test = tests_[std::ranges::find(fields_, field) - fields_.begin()];
    if (!is_bound) {
      (sign == '!' ? test.unwanted : test.wanted).push_back(value);
    } else if (const Quantity limit(value); limit.number || limit.period) {
      test.bounds.push_back({limit, sign == '<', is_pair});
    } else {
      fail<UsageError>(
          "⟦where⟧ is '{}', but '{}' is neither a number such as 0.5 nor a date such as 2020-12-31; for a range, "
          "give ⟦where⟧ once for each end",
          condition, value);
    }
  }
}

// Met if any value is within all the bounds.
Conditions::Verdict Conditions::judge_bounds(size_t field, std::span<const std::string> values,
                                             std::string& why) const {
  const std::vector<Bound>& bounds = tests_[field].bounds;
  Verdict verdict = std::ranges::all_of(values, is_missing_value) ? Verdict::blank : Verdict::unmet;
  if (verdict == Verdict::blank && why.empty()) why = fields_[field];
  for (const std::string& text : values) {
    if (is_missing_value(text)) continue;
    const Quantity value(text);
    const auto says = [&](std::optional<bool> answer) {
      return std::ranges::any_of(bounds, [&](const Bound& bound) { return bound.admits(value) == answer; });
    };
    const bool may_be_date = std::ranges::any_of(bounds, [&](const Bound& bound) { return bound.may_mistake(value); });
    if (!may_be_date && says(false)) continue;
    if (!may_be_date && !says(std::nullopt)) return Verdict::met;
    verdict = Verdict::doubtful;
    why = fmt::format("⟦where⟧ cannot compare {}, which is '{}', with its bound ({})", fields_[field], excerpt(text),
                      may_be_date ? "write the bound as 2020.0 if it is a number, and save dates as 2020-12-31"
                                  : "both must be numbers such as 1234.5, or dates such as 2020-12-31");
  }
  return verdict;
}

Conditions::Verdict Conditions::judge(const std::function<std::vector<std::string>(size_t)>& values_of,
                                      std::string& why) const {
  Verdict verdict = Verdict::met;
  for (size_t field = 0; field < fields_.size(); ++field) {
    const Test& test = tests_[field];
    const std::vector<std::string> values = values_of(field);
    const auto has_any = [&](const auto& listed) { return std::ranges::find_first_of(values, listed) != values.end(); };
    if ((!test.wanted.empty() && !has_any(test.wanted)) || has_any(test.unwanted)) return Verdict::unmet;
    const Verdict own = test.bounds.empty() ? Verdict::met : judge_bounds(field, values, why);
    if (own == Verdict::unmet) return own;
    verdict = std::max(verdict, own);
  }
  return verdict;
}

}  // namespace shardvec

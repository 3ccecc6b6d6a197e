#include "job/corpus/kept_fields.hpp"

#include <map>

#include "core/json.hpp"
#include "corpus/records.hpp"
#include "corpus_tools/selection.hpp"
#include "text/strings.hpp"
#include "text/tables/conditions.hpp"
#include "text/tables/row.hpp"

namespace shardvec {
namespace {

class FieldSummary {
 public:
  void add(std::string_view value) {
    if (value.empty()) {
      ++blank_;
      return;
    }
    ++filled_;
    if (const auto known = counts_.find(value); known != counts_.end()) {
      ++known->second;
    } else if (counts_.size() < kMostCounted && value.size() <= kLongestCounted) {
      counts_.emplace(value, 1);
    } else {
      has_uncounted_ = true;
    }
    const Quantity quantity(value);
    if (quantity.number) numbers_.add(*quantity.number, value);
    if (quantity.period) dates_.add(quantity.period->begin, value);
  }

  Json json() const {
    // Years are both.
    const bool is_date = dates_.count > numbers_.count;
    const Range& range = is_date ? dates_ : numbers_;
    const bool is_text = 2 * range.count <= filled_;
    Json summary = {{"kind", is_text ? "text" : is_date ? "date" : "number"}, {"blank", blank_}};
    summary[has_uncounted_ ? "distinct_above" : "distinct"] = counts_.size();
    if (!is_text) {
      summary.update({{"least", range.least.second}, {"most", range.most.second}, {"other", filled_ - range.count}});
    } else if (!has_uncounted_) {
      std::multimap<uint64_t, std::string_view, std::greater<>> ranked;
      for (const auto& [value, count] : counts_) ranked.emplace(count, value);
      for (const auto& [count, value] : ranked) {
        if (summary["commonest"].size() < kMostShown) summary["commonest"][shown_value(value)] = count;
      }
    }
    return summary;
  }

 private:
  static constexpr size_t kMostCounted = 10'000;
  static constexpr size_t kLongestCounted = 1000;
  static constexpr size_t kMostShown = 5;

  struct Range {
    void add(long double value, std::string_view text) {
      if (count == 0 || value < least.first) least = {value, std::string(text)};
      if (count == 0 || value > most.first) most = {value, std::string(text)};
      ++count;
    }

    uint64_t count = 0;
    std::pair<long double, std::string> least;
    std::pair<long double, std::string> most;
  };

  uint64_t blank_ = 0;
  uint64_t filled_ = 0;
  std::map<std::string, uint64_t, std::less<>> counts_;
  bool has_uncounted_ = false;
  Range numbers_;
  Range dates_;
};

}  // namespace

Json summarize_fields(const Pack& pack) {
  std::vector<FieldSummary> summaries(pack.fields().size());
  for (RecordReader record(pack); !summaries.empty() && record.next();) {
    for (size_t field = 0; field < summaries.size(); ++field) summaries[field].add(record.values()[field]);
  }
  Json fields = Json::object();
  for (size_t field = 0; field < summaries.size(); ++field) fields[pack.fields()[field]] = summaries[field].json();
  return fields;
}

void unpack_with_fields(const Pack& pack, const WriteText& write) {
  write(csv_headings(record_columns(pack, {"text"})) + ",text\n");
  RecordReader record(pack);
  const auto write_empty_records = [&] {
    while (record.next() && !record.has_words()) write(csv_start_of_record(record) + ",\n");
  };
  std::string text;
  unpack(pack, true, [&](std::string_view lines) {
    while (!lines.empty()) {
      const bool is_whole = lines.find('\n') != kNowhere;
      const std::string_view line = take_until(lines, '\n');
      if (!line.empty() || !text.ends_with('\n')) {
        text.append(line).append(is_whole ? "\n" : "");
        continue;
      }
      write_empty_records();
      text.pop_back();
      write(fmt::format("{},{}\n", csv_start_of_record(record), csv_field(std::exchange(text, {}))));
    }
  });
  write_empty_records();
}

}  // namespace shardvec

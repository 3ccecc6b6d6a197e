#include "corpus_tools/selection.hpp"

#include <fmt/ranges.h>

#include <unordered_set>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "text/strings.hpp"
#include "text/tables/conditions.hpp"
#include "text/tables/row.hpp"

namespace shardvec {

size_t field_of(const Pack& pack, std::string_view name, std::string_view setting) {
  const std::vector<std::string>& fields = pack.fields();
  const auto found = std::ranges::find(fields, name);
  if (found != fields.end()) return found - fields.begin();
  fail("{}: ⟦{}⟧ needs the field '{}', but the pack keeps {}; check the name, or pack the text with ⟦keep-field⟧",
       pack.name(), setting, name, fields.empty() ? "none" : fmt::format("only '{}'", fmt::join(fields, "', '")));
}

void select_documents(Pack& pack, std::span<const std::string> conditions, const Hooks& hooks) {
  if (conditions.empty()) return;
  const Conditions tests(conditions);
  std::vector<size_t> columns;
  for (const std::string& name : tests.fields()) columns.push_back(field_of(pack, name, "where"));
  RecordReader record(pack);
  const auto values_of = [&](size_t field) {
    std::string_view rest = record.values()[columns[field]];
    std::vector<std::string> values = {std::string(take_until(rest, kListMark))};
    while (!rest.empty()) values.emplace_back(take_until(rest, kListMark));
    return values;
  };
  std::vector<bool> chosen;
  uint64_t documents = 0;
  struct {
    uint64_t count = 0;
    std::string why;
  } blank, doubtful;
  while (record.next()) {
    std::string why;
    const Conditions::Verdict verdict = tests.judge(values_of, why);
    chosen.push_back(verdict == Conditions::Verdict::met);
    documents += chosen.back() && record.has_words() ? 1 : 0;
    if (verdict == Conditions::Verdict::blank && blank.count++ == 0) blank.why = why;
    if (verdict == Conditions::Verdict::doubtful && doubtful.count++ == 0) doubtful.why = why;
  }
  if (blank.count > 0) {
    hooks.say(Level::warning, "documents left out because ⟦where⟧ finds no {} to compare: {}", blank.why,
              format_count(blank.count));
  }
  if (doubtful.count > 0)
    hooks.say(Level::warning, "documents left out: {}; in the first, {}", format_count(doubtful.count), doubtful.why);
  const std::string wanted = fmt::format("'{}'", fmt::join(conditions, "' and '"));
  if (documents == 0)
    fail("{}: no document with words meets {}; `info` shows each field's values", pack.name(), wanted);
  hooks.say(Level::info, "{} of {} documents meet {}", format_count(documents), format_count(pack.totals().documents),
            wanted);
  Json recipe = parse_json(pack.recipe());
  if (!recipe.is_object()) recipe = Json::object();
  recipe["where"] = std::vector(conditions.begin(), conditions.end());
  pack.select(std::move(chosen), compact_json(recipe), hooks.progress);
}

std::string conditions_in_words(std::string_view subject, std::span<const std::string> conditions) {
  return conditions.empty() ? "" : fmt::format("{} with {}", subject, fmt::join(conditions, " and "));
}

void group_documents(Pack& pack, const std::string& field, const Hooks& hooks) {
  if (field.empty()) return;
  const size_t column = field_of(pack, field, "resample-by");
  DocumentGroups groups = {field};
  groups.keys.reserve(pack.totals().documents);
  std::unordered_set<uint32_t> distinct;
  uint64_t blank = 0;
  for (RecordReader record(pack); record.next_document();) {
    const std::string_view value = record.values()[column];
    distinct.insert(groups.keys.emplace_back(static_cast<uint32_t>(checksum(value))));
    blank += value.empty() ? 1 : 0;
  }
  groups.count = distinct.size();
  if (blank > 0)
    hooks.say(Level::warning, "documents that have no {}, and are resampled as one: {}", field, format_count(blank));
  pack.set_groups(std::move(groups));
}

std::vector<std::string> record_columns(const Pack& pack, std::vector<std::string> taken) {
  std::vector<std::string> columns = {taken.emplace_back("document")};
  for (std::string name : pack.fields()) {
    while (std::ranges::count(taken, name) > 0) name += "_field";
    columns.push_back(taken.emplace_back(name));
  }
  return columns;
}

std::string csv_headings(std::vector<std::string> columns) {
  for (std::string& name : columns) name = csv_field(name);
  return fmt::format("{}", fmt::join(columns, ","));
}

std::string csv_start_of_record(const RecordReader& record) {
  std::string cells = std::to_string(record.number());
  for (const std::string_view value : record.values()) {
    const bool is_negative = value.starts_with('-') && Quantity(value).number;  // and so no formula
    cells += ',' + (is_negative ? std::string(value) : csv_field(shown_value(value)));
  }
  return cells;
}

}  // namespace shardvec

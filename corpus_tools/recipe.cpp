#include "corpus_tools/recipe.hpp"

#include <array>

#include "core/bytes.hpp"
#include "core/json.hpp"

namespace shardvec {
namespace {

constexpr std::array<const char*, 3> kTreatments = {"keep", "drop", "mask"};

uint64_t count_or(const Json& value, uint64_t otherwise) {
  return value.is_number_unsigned() ? value.get<uint64_t>() : otherwise;
}

std::string text_or_nothing(const Json& value) { return value.is_string() ? value.get<std::string>() : ""; }

Json read_settings_json(ReadSettings settings) {
  Options options;
  options.bind(settings);
  return options.values();
}

Origin parse_origin(Json& fields) {
  if (!fields.is_object()) return {};
  Origin origin = {.inputs = count_or(fields["count"], 0),
                   .files = count_or(fields["files"], 0),
                   .text_bytes = count_or(fields["text_bytes"], 0),
                   .unrecorded_parts = count_or(fields["unrecorded_parts"], 0)};
  for (const Json& name : fields["names"]) origin.names.push_back(text_or_nothing(name));
  for (const Json& reading : fields["read_with"]) origin.readings.push_back(compact_json(reading));
  return origin;
}

Json origin_json(const Origin& origin) {
  Json fields = {{"names", origin.names},
                 {"count", origin.inputs},
                 {"files", origin.files},
                 {"text_bytes", origin.text_bytes},
                 {"read_with", Json::array()}};
  for (const std::string& reading : origin.readings) fields["read_with"].push_back(parse_json(reading));
  if (origin.unrecorded_parts > 0) fields["unrecorded_parts"] = origin.unrecorded_parts;
  return fields;
}

}  // namespace

Origin Origin::of(std::span<const std::string> inputs, const ReadSettings& settings, const PackAccount& account) {
  const Json defaults = read_settings_json({});
  const Json values = read_settings_json(settings);
  Json changed = Json::object();
  for (const auto& [key, value] : values.items()) {
    if (value != defaults[key]) changed[key] = value;
  }
  const std::span<const std::string> listed = inputs.first(std::min(inputs.size(), kMostListed));
  return {{listed.begin(), listed.end()}, inputs.size(), account.files, account.text_bytes, {compact_json(changed)}};
}

void Origin::add(const Origin& later) {
  for (const std::string& name : later.names) {
    if (names.size() < kMostListed) names.push_back(name);
  }
  for (const std::string& reading : later.readings) {
    if (readings.size() < kMostListed && std::ranges::count(readings, reading) == 0) readings.push_back(reading);
  }
  inputs += later.inputs;
  files += later.files;
  text_bytes += later.text_bytes;
  unrecorded_parts += later.inputs == 0 ? std::max<uint64_t>(later.unrecorded_parts, 1) : later.unrecorded_parts;
}

Recipe Recipe::of(const TokenizerSettings& tokenizer, uint64_t min_count, Origin origin) {
  Recipe recipe = {.tokenizer = tokenizer, .min_count = min_count, .origin = std::move(origin)};
  recipe.tokenizer.abbreviations_file.clear();
  const std::vector<std::string> words = std::exchange(recipe.tokenizer.abbreviations, {});
  uint64_t sum = 0;
  for (const std::string& word : words) sum = checksum(word, sum);
  if (!words.empty()) recipe.abbreviations = std::to_string(words.size()) + " words, checksum " + checksum_text(sum);
  return recipe;
}

Recipe Recipe::parse(std::string_view json) {
  Json fields = parse_json(json);
  if (!fields.is_object()) fields = Json::object();
  Recipe recipe = {TokenizerSettings::of_recipe(json)};
  recipe.abbreviations = text_or_nothing(fields["abbreviations"]);
  recipe.origin = parse_origin(fields["inputs"]);
  recipe.min_count = count_or(fields["min_count"], 1);
  recipe.dedup = fields["dedup"] == true;
  for (const Json& round : fields["phrases"]) {
    if (round.is_string()) recipe.phrases.push_back(round.get<std::string>());
  }
  return recipe;
}

std::string Recipe::json() const {
  const bool words = tokenizer.kind == TokenizerKind::words;
  Json fields = {{"tokenizer", words ? "words" : "whitespace"}};
  if (words) {
    fields["keep_case"] = tokenizer.keep_case;
    fields["numbers"] = kTreatments[static_cast<size_t>(tokenizer.numbers)];
    fields["urls"] = kTreatments[static_cast<size_t>(tokenizer.urls)];
    if (!tokenizer.language.empty()) fields["language"] = tokenizer.language;
    if (!abbreviations.empty()) fields["abbreviations"] = abbreviations;
    fields["tokenizer_rules"] = tokenizer.rules;
  }
  if (min_count > 1) fields["min_count"] = min_count;
  if (dedup) fields["dedup"] = true;
  if (!phrases.empty()) fields["phrases"] = phrases;
  if (origin.inputs > 0 || origin.unrecorded_parts > 0) fields["inputs"] = origin_json(origin);
  return compact_json(fields);
}

}  // namespace shardvec

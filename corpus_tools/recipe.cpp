#include "corpus_tools/recipe.hpp"

#include "core/json.hpp"

namespace shardvec {
namespace {

constexpr std::array<const char*, 3> kTreatments = {"keep", "drop", "mask"};

Treatment treatment_of(const Json& name) {
  if (name == "drop") return Treatment::drop;
  return name == "mask" ? Treatment::mask : Treatment::keep;
}

}  // namespace

Recipe Recipe::parse(std::string_view json) {
  Json fields = Json::parse(json, nullptr, false);
  if (!fields.is_object()) fields = Json::object();
  Recipe recipe;
  recipe.tokenizer.kind = fields["tokenizer"] == "words" ? TokenizerKind::words : TokenizerKind::whitespace;
  recipe.tokenizer.keep_case = fields["keep_case"] == true;
  recipe.tokenizer.numbers = treatment_of(fields["numbers"]);
  recipe.tokenizer.urls = treatment_of(fields["urls"]);
  if (fields["min_count"].is_number_unsigned()) recipe.min_count = fields["min_count"].get<uint64_t>();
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
  }
  if (min_count > 1) fields["min_count"] = min_count;
  if (dedup) fields["dedup"] = true;
  if (!phrases.empty()) fields["phrases"] = phrases;
  return fields.dump();
}

}  // namespace shardvec

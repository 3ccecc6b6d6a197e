#include "corpus_tools/merge.hpp"

#include <set>

#include "core/error.hpp"
#include "corpus_tools/rewrite/dedup.hpp"
#include "corpus_tools/symbol_output.hpp"
#include "text/spelling/word_splitter.hpp"

namespace shardvec {
namespace {

// What parts must have in common. Their versions of the rules may differ, since older words can be respelt.
std::string tokenizer_json(const Recipe& recipe, uint32_t rules) {
  Recipe tokenizer = {recipe.tokenizer, recipe.abbreviations};
  tokenizer.tokenizer.rules = rules;
  return tokenizer.json();
}

Recipe common_recipe(std::span<const std::string> parts, bool will_dedup, Notes& notes) {
  std::optional<Recipe> common;
  std::set<Path> seen;
  for (const std::string& part : parts) {
    const Recipe recipe = Recipe::parse(Pack(part).recipe());
    const bool is_first = !common;
    if (is_first) common = recipe;
    const uint32_t rules = std::max(common->tokenizer.rules, recipe.tokenizer.rules);
    if (tokenizer_json(recipe, rules) != tokenizer_json(*common, rules)) {
      fail("{} was tokenized as {}, but {} as {}; pack them with the same options", part,
           tokenizer_json(recipe, recipe.tokenizer.rules), parts[0], tokenizer_json(*common, common->tokenizer.rules));
    }
    if (recipe.tokenizer.rules != common->tokenizer.rules && rules > TokenizerSettings().rules) {
      fail(
          "{}: its tokenizer's rules differ from an earlier part's, and some are newer than this program; upgrade "
          "shardvec",
          part);
    }
    if (WordSplitter::elisions_in(recipe.tokenizer) != WordSplitter::elisions_in(common->tokenizer))
      fail("{}: only one of it and {} splits words such as l'eau; pack the older one again", part, parts[0]);
    if (parts.size() == 1) break;
    const auto name = [&] { return part; };
    if (!seen.insert(std::filesystem::canonical(part)).second)
      fail<UsageError>("{}: this part is given twice; give it once", part);
    if (recipe.min_count > 1) notes.add(Note::pruned_part, 1, name);
    if (recipe.dedup && !will_dedup) notes.add(Note::deduplicated_part, 1, name);
    if (!recipe.phrases.empty()) notes.add(Note::phrased_part, 1, name);
    common->min_count = std::max(common->min_count, recipe.min_count);
    common->dedup = false;
    common->tokenizer.rules = rules;
    if (is_first) common->origin = {};
    common->origin.add(recipe.origin);
    if (common->phrases.empty()) common->phrases = recipe.phrases;
  }
  if (!common) fail<UsageError>("there is no pack to merge");
  return *common;
}

}  // namespace

PackAccount merge_packs(std::span<const std::string> parts, const File& output, const PackSettings& settings,
                        const ProgressCallback& progress) {
  const Stopwatch stopwatch;
  const Resources resources(settings);
  PackAccount account;
  Notes notes;
  Rewrite rewrite = {.name = name_inputs(parts),
                     .packs = parts.size(),
                     .open = [&](size_t part) { return std::make_shared<const Pack>(parts[part]); },
                     .edit = nullptr,
                     .recipe = common_recipe(parts, settings.dedup, notes),
                     .min_count = 1};
  if (settings.dedup) {
    File whole = parts.size() == 1 ? File::open(parts[0]) : File::temporary(resources.temp_dir);
    if (parts.size() > 1) write_pack(rewrite, whole, resources, account, notes, progress);
    write_without_repeats(Pack(std::move(whole)), rewrite.name, output, settings, account, notes, progress);
  } else {
    rewrite.min_count = settings.min_count;
    rewrite.recipe.min_count = std::max(rewrite.recipe.min_count, settings.min_count);
    write_pack(rewrite, output, resources, account, notes, progress);
  }
  account.notes = notes.list();
  account.seconds = stopwatch.seconds();
  return account;
}

}  // namespace shardvec

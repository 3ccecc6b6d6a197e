#include "vectors/word_space.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "text/spelling/normalize.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

// A suggestion costs a pass over the vocabulary, and a long list of warnings goes unread.
constexpr size_t kUnknownWordsExplained = 20;
constexpr size_t kTaggedFormsShown = 3;

// cat_NOUN, cat|NOUN, cat/nn or cat#n; /c/en/cat or en:cat. But cat_food is a phrase.
bool is_tagged_form(std::string_view entry, std::string_view word) {
  if (entry.size() < word.size() + 2) return false;
  if (entry.starts_with(word)) {
    const char mark = entry[word.size()];
    if (std::string_view("|/#:").find(mark) != kNowhere) return true;
    if (mark == '_' && std::ranges::all_of(entry.substr(word.size() + 1), is_upper)) return true;
  }
  return entry.ends_with(word) && std::string_view("/:").find(entry[entry.size() - word.size() - 1]) != kNowhere;
}

bool lacks_any(const Vectors& vectors) {
  for (uint32_t row = 0; row < vectors.words.size(); ++row) {
    if (!has_vector(vectors.matrix.row(row))) return true;
  }
  return false;
}

std::unique_ptr<Vectors> without_missing(Vectors vectors, const std::string& name) {
  if (lacks_any(vectors)) {
    keep_rows(vectors, [&](uint32_t row) { return has_vector(vectors.matrix.row(row)); });
    if (vectors.words.empty()) fail("{}: no word has a vector, only zeros or NaN; train or export it again", name);
  }
  return std::make_unique<Vectors>(std::move(vectors));
}

Vectors copy_of(const Vectors& vectors, const Matrix* rows) {
  Vectors copied = vectors.copy();
  if (rows != nullptr && rows != &vectors.matrix) copied.matrix = rows->copy();
  return copied;
}

}  // namespace

Json json_of(const std::vector<MissingWord>& unknown) {
  Json list = Json::array();
  for (const auto& [word, suggestion] : unknown) {
    list.push_back({{"word", word}, {"suggestion", suggestion ? Json(*suggestion) : Json()}});
  }
  return list;
}

WordSpace::WordSpace(const Vectors& vectors, std::string name, const Matrix* rows)
    : owned_(lacks_any(vectors) ? without_missing(copy_of(vectors, rows), name) : nullptr),
      vectors_(owned_ ? owned_.get() : &vectors),
      matrix_(owned_ || rows == nullptr ? &vectors_->matrix : rows),
      index_(words()),
      name_(std::move(name)) {}

WordSpace::WordSpace(Vectors&& vectors, std::string name)
    : owned_(without_missing(std::move(vectors), name)),
      vectors_(owned_.get()),
      matrix_(&owned_->matrix),
      index_(words()),
      name_(std::move(name)) {}

std::optional<uint32_t> WordSpace::find(std::string_view typed) const {
  if (const std::optional<uint32_t> row = index_.find(typed)) return if_present(row);
  for (const std::string& spelling : spellings_to_try(typed)) {
    if (const std::optional<uint32_t> row = index_.find(spelling)) return if_present(row);
  }
  return std::nullopt;
}

std::optional<Subwords::Composed> WordSpace::compose(std::string_view typed) const {
  if (!subwords() || resample_ || typed.find(' ') != kNowhere) return std::nullopt;
  return subwords()->compose(spellings_to_try(typed));
}

std::optional<Subwords::Composed> WordSpace::vector_of(std::string_view typed) const {
  const std::optional<uint32_t> row = find(typed);
  if (!row) return compose(typed);
  return Subwords::Composed{word(*row), {matrix_->row(*row).begin(), matrix_->row(*row).end()}};
}

std::vector<std::string> WordSpace::composed_among(std::span<const std::string> typed) const {
  std::unordered_set<std::string_view> seen;
  std::vector<std::string> composed;
  for (const std::string& word : typed) {
    if (subwords() && !find(word) && seen.insert(word).second && compose(word)) composed.push_back(word);
  }
  return composed;
}

double WordSpace::cosine(std::string_view first, std::string_view second) const {
  const auto left = vector_of(first);
  const auto right = vector_of(second);
  return left && right ? shardvec::cosine(left->values, right->values) : std::nan("");
}

std::vector<uint32_t> WordSpace::find_distinct(std::span<const std::string> typed) const {
  std::unordered_set<uint32_t> taken;
  std::vector<uint32_t> rows;
  for (const std::string& word : typed) {
    if (const std::optional<uint32_t> row = find(word); row && taken.insert(*row).second) rows.push_back(*row);
  }
  return rows;
}

std::vector<std::string> WordSpace::suggest(const std::string& typed) const {
  const std::vector<std::string> spellings = spellings_to_try(typed);
  std::vector<std::string> tagged;
  for (uint32_t row = 0; row < words().size() && tagged.size() < kTaggedFormsShown; ++row) {
    const auto is_tagged = [&](const std::string& spelling) { return is_tagged_form(words().word(row), spelling); };
    if (std::ranges::any_of(spellings, is_tagged)) tagged.push_back(word(row));
  }
  if (!tagged.empty()) return tagged;

  const std::string& wanted = spellings.back();
  // Two edits turn any short word into any other. The first of the closest is the most frequent.
  size_t to_beat = wanted.size() <= 4 ? 2 : 3;
  std::vector<std::string> nearest;
  for (uint32_t row = 0; row < words().size() && to_beat > 1; ++row) {
    const std::string_view word = words().word(row);
    if (word.size() + to_beat <= wanted.size() || wanted.size() + to_beat <= word.size()) continue;
    if (const size_t distance = edit_distance(wanted, word); distance < to_beat) {
      to_beat = distance;
      nearest = {std::string(word)};
    }
  }
  return nearest;
}

std::vector<MissingWord> WordSpace::report_unknown(std::span<const std::string> typed, const Hooks& hooks) const {
  std::unordered_set<std::string_view> seen;
  std::vector<MissingWord> unknown;
  std::vector<std::string> respelt;
  for (const std::string& word : typed) {
    if (find_exactly(word) || !seen.insert(word).second) continue;
    if (const std::optional<uint32_t> row = find(word)) {
      respelt.push_back(fmt::format("'{}' as '{}'", word, words().word(*row)));
      continue;
    }
    if (compose(word)) continue;
    unknown.push_back({word, std::nullopt});
    if (unknown.size() > kUnknownWordsExplained) continue;
    const std::vector<std::string> near = suggest(word);
    if (!near.empty()) unknown.back().suggestion = near.front();
    hooks.say(Level::warning, "'{}' is not in {}{}", word, name_,
              near.empty() ? "" : fmt::format("; did you mean '{}'?", fmt::join(near, "' or '")));
  }
  if (!respelt.empty()) {
    const size_t shown = std::min(respelt.size(), kUnknownWordsExplained);
    hooks.say(Level::info, "{} has {}{}", name_, fmt::join(std::span(respelt).first(shown), ", "),
              shown < respelt.size() ? fmt::format(", and {} more in another spelling", respelt.size() - shown) : "");
  }
  if (const std::vector<std::string> composed = composed_among(typed); !composed.empty()) {
    hooks.say(Level::warning, "words that {} lacks, composed from their spelling alone: {} ('{}')", name_,
              format_count(composed.size()),
              fmt::join(std::span(composed).first(std::min(composed.size(), kUnknownWordsExplained)), "', '"));
  }
  if (unknown.size() > kUnknownWordsExplained) {
    hooks.say(Level::warning, "{} words in all are not in {}; ⟦json⟧ lists them", format_count(unknown.size()), name_);
  }
  return unknown;
}

void WordSpace::for_each_resample(unsigned threads, const ProgressCallback& progress,
                                  const std::function<void(const WordSpace& resample)>& visit) const {
  const std::vector<Resample>& all = vectors_->resamples;
  if (all.empty()) return;
  Matrix rows(words().size(), matrix_->dim());
  WordSpace space(*vectors_, name_, &rows);
  for (uint32_t index = 0; index < all.size(); ++index) {
    if (progress) progress({"measuring", "resamples", index, all.size()});
    widen_rows(*all[index], rows, threads);
    space.resample_ = index;
    visit(space);
  }
}

Vectors WordSpace::release() && { return owned_ ? std::move(*owned_) : copy_of(*vectors_, matrix_); }

WordSpace WordSpace::with_unit_rows(unsigned threads) && {
  std::string name = name_;
  WordSpace unit = owned_ ? std::move(*this) : WordSpace(std::move(*this).release(), std::move(name));
  Matrix& rows = unit.owned_->matrix;
  // Writing to a mapped file copies it a small page at a time, which is far slower than this.
  if (rows.is_file() && std::abs(dot(rows.row(0), rows.row(0)) - 1) > 1e-3) rows = rows.copy();
  normalize_rows(rows, threads);
  return unit;
}

WordSelection select_words(const WordSpace& space, std::span<const std::string> list, std::string_view list_name,
                           const Hooks& hooks) {
  WordSelection selection{
      {{}, Matrix(list.size(), space.matrix().dim())}, space.report_unknown(list, hooks), space.composed_among(list)};
  Vectors& chosen = selection.vectors;
  chosen.subwords = space.subwords();
  std::unordered_set<std::string> taken;
  std::vector<uint32_t> rows;
  size_t repeated = 0;
  for (const std::string& word : list) {
    const std::optional<Subwords::Composed> found = space.vector_of(word);
    if (!found) continue;
    if (!taken.insert(found->word).second) {
      ++repeated;
      continue;
    }
    const std::optional<uint32_t> row = space.find_exactly(found->word);
    std::ranges::copy(found->values, chosen.matrix.row(chosen.words.size()).begin());
    chosen.words.add(found->word, row ? space.words().count(*row) : 0);
    rows.push_back(row.value_or(UINT32_MAX));
  }
  chosen.resamples = take_rows(space.vectors().resamples, rows);
  if (chosen.words.empty()) fail("{}: none of its words is in {}; write one word a line", list_name, space.name());
  chosen.matrix.keep_first(chosen.words.size());
  hooks.say(Level::info, "{}: {} found, {} missing, {} repeated", list_name, format_count(chosen.words.size()),
            format_count(selection.unknown.size()), format_count(repeated));
  return selection;
}

}  // namespace shardvec

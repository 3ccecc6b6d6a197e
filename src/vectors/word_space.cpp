#include "vectors/word_space.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "corpus_tools/normalize.hpp"

namespace shardvec {
namespace {

// A suggestion costs a pass over the vocabulary, and a long list of warnings goes unread.
constexpr size_t kUnknownWordsExplained = 20;

}  // namespace

Json json_of(const std::vector<MissingWord>& unknown) {
  Json list = Json::array();
  for (const auto& [word, suggestion] : unknown) {
    list.push_back({{"word", word}, {"suggestion", suggestion ? Json(*suggestion) : Json()}});
  }
  return list;
}

WordSpace::WordSpace(Vectors vectors, std::string name)
    : owned_(std::make_unique<Vectors>(std::move(vectors))),
      words_(&owned_->words),
      matrix_(&owned_->matrix),
      index_(*words_),
      name_(std::move(name)) {}

std::optional<uint32_t> WordSpace::find(std::string_view typed) const {
  if (const std::optional<uint32_t> row = index_.find(typed)) return row;
  for (const std::string& spelling : spellings_to_try(typed)) {
    if (const std::optional<uint32_t> row = index_.find(spelling)) return row;
  }
  return std::nullopt;
}

double WordSpace::cosine(std::string_view first, std::string_view second) const {
  const std::optional<uint32_t> left = find(first);
  const std::optional<uint32_t> right = find(second);
  return left && right ? shardvec::cosine(matrix_->row(*left), matrix_->row(*right)) : std::nan("");
}

std::vector<uint32_t> WordSpace::find_distinct(std::span<const std::string> typed) const {
  std::unordered_set<uint32_t> taken;
  std::vector<uint32_t> rows;
  for (const std::string& word : typed) {
    if (const std::optional<uint32_t> row = find(word); row && taken.insert(*row).second) rows.push_back(*row);
  }
  return rows;
}

std::optional<std::string> WordSpace::suggest(const std::string& typed) const {
  const std::string wanted = spellings_to_try(typed).back();
  // Two edits turn any short word into any other. The first of the closest is the most frequent.
  size_t to_beat = wanted.size() <= 4 ? 2 : 3;
  std::optional<std::string> nearest;
  for (uint32_t row = 0; row < words_->size() && to_beat > 1; ++row) {
    const std::string_view word = words_->word(row);
    if (word.size() + to_beat <= wanted.size() || wanted.size() + to_beat <= word.size()) continue;
    if (const size_t distance = edit_distance(wanted, word); distance < to_beat) {
      to_beat = distance;
      nearest = word;
    }
  }
  return nearest;
}

std::vector<MissingWord> WordSpace::report_unknown(std::span<const std::string> typed, const Hooks& hooks) const {
  std::unordered_set<std::string_view> seen;
  std::vector<MissingWord> unknown;
  for (const std::string& word : typed) {
    if (find(word) || !seen.insert(word).second) continue;
    std::optional<std::string>& suggestion = unknown.emplace_back(MissingWord{word, {}}).suggestion;
    if (unknown.size() > kUnknownWordsExplained) continue;
    suggestion = suggest(word);
    hooks.say(Level::warning, "'{}' is not in {}{}", word, name_,
              suggestion ? fmt::format("; did you mean '{}'?", *suggestion) : "");
  }
  if (unknown.size() > kUnknownWordsExplained) {
    hooks.say(Level::warning, "{} words in all are not in {}; --json lists them", format_count(unknown.size()), name_);
  }
  return unknown;
}

Vectors WordSpace::copy() const {
  Vectors copied{*words_, Matrix(words_->size(), matrix_->dim())};
  std::copy_n(matrix_->data(), copied.matrix.rows() * copied.matrix.stride(), copied.matrix.data());
  return copied;
}

Vectors WordSpace::release() && { return owned_ ? std::move(*owned_) : copy(); }

WordSpace WordSpace::with_unit_rows(unsigned threads) && {
  WordSpace unit = owned_ ? std::move(*this) : WordSpace(copy(), name_);
  normalize_rows(unit.owned_->matrix, threads);
  return unit;
}

WordSelection select_words(const WordSpace& space, std::span<const std::string> list, std::string_view list_name,
                           const Hooks& hooks) {
  const std::vector<uint32_t> rows = space.find_distinct(list);
  std::vector<MissingWord> unknown = space.report_unknown(list, hooks);
  if (rows.empty()) fail("{}: none of its words is in {}; write one word a line", list_name, space.name());
  const size_t known =
      std::ranges::count_if(list, [&](const std::string& word) { return space.find(word).has_value(); });
  hooks.say(Level::info, "{}: {} found, {} missing, {} repeated", list_name, format_count(rows.size()),
            format_count(unknown.size()), format_count(known - rows.size()));
  return {take_rows(space.words(), space.matrix(), rows), std::move(unknown)};
}

}  // namespace shardvec

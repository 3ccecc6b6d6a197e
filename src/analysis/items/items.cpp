#include "analysis/items/items.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "analysis/items/induction.hpp"
#include "core/text.hpp"
#include "text/spelling/normalize.hpp"
#include "text/strings.hpp"
#include "text/tables/conditions.hpp"

namespace shardvec {
namespace {

void add_contexts(ItemVectors& items, const Occurrences& occurrences, const Matrix& induced) {
  for (size_t i = 0; i < items.evidence.size(); ++i) {
    items.evidence[i].count = occurrences.of_item(i).count;
    items.evidence[i].has_contexts = has_vector(induced.row(i));
    add_scaled(items.matrix.row(i), induced.row(i).data(), 1);
    normalize(items.matrix.row(i));
  }
}

template <class Test>
void warn_of_items(std::span<const ItemEvidence> evidence, std::string_view what, std::string_view remedy,
                   const Hooks& hooks, Test test) {
  constexpr size_t kExamples = 5;
  std::set<std::string_view> all;
  std::vector<std::string> found;
  for (size_t i = 0; i < evidence.size(); ++i) {
    if (all.insert(evidence[i].item).second && test(evidence[i], i)) found.push_back(excerpt(evidence[i].item));
  }
  if (found.empty()) return;
  hooks.say(Level::warning, "items {}: {} of {} ('{}'{}){}", what, format_count(found.size()), format_count(all.size()),
            fmt::join(std::span(found).first(std::min(kExamples, found.size())), "', '"),
            found.size() > kExamples ? "..." : "", remedy);
}

void warn_of_evidence(std::span<const ItemEvidence> evidence, const ItemSettings& settings, const Hooks& hooks) {
  warn_of_items(evidence, "without a vector", settings.corpus.empty() ? "; ⟦corpus⟧ PACK may find more" : "", hooks,
                [](const ItemEvidence& item, size_t) { return !item.has_vector(); });
  warn_of_items(evidence, "made from only some of their words", "", hooks,
                [](const ItemEvidence& item, size_t) { return item.known_words > 0 && item.known_words < item.words; });
  warn_of_items(evidence, "with a word that is composed from its spelling alone", "", hooks,
                [](const ItemEvidence& item, size_t) { return item.is_composed; });
  warn_of_items(evidence, fmt::format("seen fewer than {} times, whose vectors are unsure", settings.rare_below), "",
                hooks, [](const ItemEvidence& item, size_t) { return item.is_rare; });
}

// So that a resample sees the contexts of its own half.
void group_as_resampled(Pack& pack, const WordSpace& run, const Hooks& hooks) {
  const Json record = run.provenance().run();
  if (run.provenance().resamples == 0 || !is_training_report(record)) return;
  const Json field = record["settings"].value("resample_by", Json());
  if (!field.is_string() || field.get<std::string>().empty()) return;
  if (std::ranges::count(pack.fields(), field.get<std::string>()) > 0) return group_documents(pack, field, hooks);
  hooks.say(Level::warning, "{}: it lacks the field '{}' that {} was resampled by, so intervals may be too narrow",
            pack.name(), plain_text(field), run.name());
}

}  // namespace

void share_conditions(RowChoice& rows, ItemSettings& settings) {
  if (settings.corpus.empty() || rows.where.empty()) return;
  const Pack pack(settings.corpus);
  for (const std::string& condition : std::exchange(rows.where, {})) {
    const bool is_kept = std::ranges::count(pack.fields(), Conditions({&condition, 1}).fields()[0]) > 0;
    (is_kept ? settings.documents.where : rows.where).push_back(condition);
  }
}

std::string ItemEvidence::source() const {
  if (!has_vector()) return is_composed ? "none:composed" : "none";
  std::string text = known_words == 0 ? "" : words == 1 ? "word" : "words";
  if (has_contexts) text += text.empty() ? "contexts" : "+contexts";
  if (known_words > 0 && known_words < words) text += ":partial";
  if (is_composed) text += ":composed";
  return is_rare ? text + ":rare" : text;
}

Json ItemEvidence::json() const {
  return {{"item", item}, {"source", source()}, {"count", count ? Json(*count) : Json()}};
}

size_t rarity_colour(const Json& item) { return item["source"].get<std::string>().ends_with(":rare") ? 1 : 0; }

ItemVectors vectors_from_words(const WordSpace& space, std::span<const std::string> items, std::string_view recipe) {
  ItemVectors made{{}, Matrix(items.size(), space.matrix().dim())};
  for (const std::string& item : items) {
    const std::span<float> sum = made.matrix.row(made.evidence.size());
    ItemEvidence& evidence = made.evidence.emplace_back(ItemEvidence{item});
    const std::optional<uint32_t> whole = space.find(item);
    std::vector<std::string> words =
        whole ? std::vector{space.word(*whole)} : words_of_item(item, space.index(), recipe);
    evidence.spelling = fmt::format("{}", fmt::join(words, "_"));
    words = with_phrases_joined(words, space.index());
    evidence.words = static_cast<uint32_t>(words.size());
    for (const std::string& word : words) {
      const std::optional<uint32_t> row = space.find_exactly(word);
      if (std::optional<Subwords::Composed> composed = row ? std::nullopt : space.compose(word)) {
        normalize(composed->values);
        add_scaled(sum, composed->values.data(), 1);
        ++evidence.known_words;
        evidence.is_composed = true;
      }
      if (!row) continue;
      evidence.rarest_row = std::max(evidence.rarest_row, *row);
      add_scaled(sum, space.matrix().row(*row).data(), 1);
      ++evidence.known_words;
      if (words.size() == 1 && space.words().count(*row) > 0) evidence.count = space.words().count(*row);
    }
    normalize(sum);
  }
  return made;
}

std::vector<ItemEvidence> for_each_run(const RunSeries& runs, std::span<const std::string> items,
                                       const ItemSettings& settings, const Hooks& hooks, const RunVisitor& visit,
                                       Resamples resamples) {
  const unsigned threads = settings.runs.threads;
  std::optional<Pack> pack;
  if (!settings.corpus.empty()) select_documents(pack.emplace(settings.corpus), settings.documents.where, hooks);
  std::optional<Occurrences> occurrences;
  std::vector<ItemEvidence> first;
  std::vector<bool> differs(items.size());
  const auto vectors_in = [&](const WordSpace& run, const Hooks& told) {
    ItemVectors made = vectors_from_words(run, items, pack ? pack->recipe() : "");
    if (!pack) return made;
    if (!occurrences) {
      group_as_resampled(*pack, run, hooks);
      occurrences = find_occurrences(*pack, items, Sought::contexts, threads, hooks.progress);
    }
    add_contexts(made, *occurrences, induce_vectors(run, *pack, *occurrences, threads, told));
    return made;
  };
  std::vector<size_t> lacking(items.size());
  size_t halves = 0;
  const auto visit_resample = [&](const WordSpace& half) {
    ItemVectors made = vectors_in(half, {hooks.progress});
    ++halves;
    for (size_t i = 0; i < items.size(); ++i) {
      ItemEvidence& item = made.evidence[i];
      // Without one of its words it would be another item.
      if (item.has_vector() && item.known_words == first[i].known_words) continue;
      ++lacking[i];
      item = {item.item, item.spelling};
      std::ranges::fill(made.matrix.row(i), 0);
    }
    visit(half, std::move(made));
  };
  for (size_t index = 0; index < runs.count; ++index) {
    if (hooks.progress) hooks.progress({"measuring", "runs", index, runs.count});
    const WordSpace run = runs.open(index).with_unit_rows(threads);
    ItemVectors made = vectors_in(run, hooks);
    for (ItemEvidence& item : made.evidence)
      item.is_rare = item.has_vector() && item.count && item.count < settings.rare_below;
    if (index == 0) warn_of_evidence(first = made.evidence, settings, hooks);
    for (size_t i = 0; i < items.size(); ++i) {
      if (made.evidence[i].has_vector() != first[i].has_vector()) differs[i] = true;
      if (made.evidence[i].is_composed) first[i].is_composed = true;
    }
    visit(run, std::move(made));
    if (runs.count == 1 && resamples == Resamples::visited)
      run.for_each_resample(threads, hooks.progress, visit_resample);
  }
  warn_of_items(first, "that too few resamples have, and that get no interval", "", hooks,
                [&](const ItemEvidence& item, size_t i) {
                  return item.has_vector() && halves > 0 && !Spread::are_enough(halves - lacking[i], halves);
                });
  warn_of_items(first, "with a vector in only some runs", "", hooks,
                [&](const ItemEvidence&, size_t i) -> bool { return differs[i]; });
  return first;
}

Method item_method(const ItemSettings& settings) {
  const std::string words = "An item's vector was its word's, or the mean of its words' vectors at length 1";
  if (settings.corpus.empty()) return {{words + "."}};
  return {{fmt::format(
      "{}, added in equal parts to a vector induced from the {} words on each side of its occurrences "
      "in the corpus{} ({}).",
      words, kContextWindow, conditions_in_words("'s documents", settings.documents.where), cite("khodak2018"))}};
}

}  // namespace shardvec

#include "analysis/documents.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <numeric>

#include "analysis/align.hpp"
#include "analysis/axis.hpp"
#include "core/text.hpp"
#include "corpus_tools/rewrite/rewrite.hpp"
#include "kernels/row_sweeps.hpp"
#include "text/tables/row.hpp"
#include "text/tables/word_sets.hpp"

namespace shardvec {
namespace {

constexpr size_t kDocumentsShown = 20;
constexpr size_t kWrittenAtOnce = size_t{1} << 20;

// Of a document, or of its part in one block.
struct DocumentSums {
  void add(const DocumentSums& more) {
    tokens += more.tokens;
    known += more.known;
    values.resize(more.values.size());
    std::ranges::transform(values, more.values, values.begin(), std::plus());
  }

  uint64_t tokens = 0;
  uint64_t known = 0;
  std::vector<double> values;
};

// With w for a token's weight and x for its place, the sums of w, wx, ww, wwx and wwxx.
void sum_places(std::span<const Symbol> text, std::span<const ContextWord> words, std::span<const double> places,
                std::vector<double>& values) {
  std::array<double, 5> sums = {};
  for (const Symbol symbol : text) {
    const double weight = words[symbol].weight;
    const double weighted = weight * places[symbol];
    sums[0] += weight;
    sums[1] += weighted;
    sums[2] += weight * weight;
    sums[3] += weight * weighted;
    sums[4] += weighted * weighted;
  }
  values.assign(sums.begin(), sums.end());
}

// The weighted mean, and its standard error if the tokens were drawn independently.
void finish_place(const DocumentSums& sums, std::span<float> figures) {
  const std::vector<double>& sum = sums.values;
  const auto known = static_cast<double>(sums.known);
  const double place = sum[1] / sum[0];
  const double squares = std::max(sum[4] - 2 * place * sum[3] + place * place * sum[2], 0.0);
  figures[0] = static_cast<float>(place);
  if (sums.known > 1) figures[1] = static_cast<float>(std::sqrt(squares * known / (known - 1)) / sum[0]);
}

void sum_vectors(std::span<const Symbol> text, std::span<const ContextWord> words, const Matrix& matrix,
                 std::span<float> scratch, std::vector<double>& values) {
  // Few enough to stay in cache while they are swept.
  constexpr size_t kRowsAtOnce = 32;
  std::array<Row, kRowsAtOnce> rows;
  std::array<float, kRowsAtOnce> weights;
  values.assign(matrix.dim(), 0);
  for (size_t at = 0; at < text.size();) {
    size_t size = 0;
    for (; at < text.size() && size < kRowsAtOnce; ++at) {
      rows[size] = const_cast<Row>(matrix.row(words[text[at]].row).data());  // they are only read
      weights[size] = words[text[at]].weight;
      size += weights[size] > 0 ? 1 : 0;
    }
    if (size == 0) break;
    compose_rows({rows.data(), size}, {weights.data(), size}, matrix.stride(), scratch.data());
    std::ranges::transform(values, scratch, values.begin(), std::plus());
  }
}

void finish_vector(const DocumentSums& sums, std::span<float> figures) {
  std::ranges::transform(sums.values, figures.begin(), [](double value) { return static_cast<float>(value); });
  normalize(figures);
}

// By the model's own counts where it has them, so that a document's score does not depend on the others in its pack.
std::vector<ContextWord> document_weights(const WordSpace& space, const Pack& pack) {
  std::vector<ContextWord> words = weigh_words(space, pack, pack.vocabulary());
  const std::span<const uint64_t> counts = space.words().counts();
  const auto total = static_cast<double>(std::reduce(counts.begin(), counts.end()));
  for (ContextWord& word : words) {
    if (word.weight > 0 && total > 0) word.weight = weight_at_frequency(static_cast<double>(counts[word.row]) / total);
  }
  return words;
}

}  // namespace

DocumentScorer::DocumentScorer(const Runs& runs, const DocumentSettings& settings, std::vector<std::string> poles,
                               Hooks hooks)
    : hooks_(std::move(hooks)), threads_(settings.threads), pack_(settings.corpus) {
  if (!settings.poles.empty()) poles = read_pair_words(settings.poles, settings.lists.encoding, hooks_);
  if (pack_.version() == 1) {
    hooks_.say(Level::warning,
               "{}: a pack of release 1.1 or earlier has no rows for documents without words; pack the "
               "text again if the rows must match the source's",
               pack_.name());
  }
  select_documents(pack_, settings.documents.where, hooks_);
  const bool is_one = runs.series.count == 1;
  space_.emplace(
      (is_one ? runs.series.open(0) : WordSpace(average_runs(runs, threads_, hooks_).vectors, "the runs' average"))
          .with_unit_rows(threads_));
  words_ = document_weights(*space_, pack_);

  Method method = is_one ? Method() : average_method(runs.series.count);
  const std::string subject = "each document" + conditions_in_words("", settings.documents.where);
  const std::string weighting = fmt::format("with frequent words weighted down ({})", cite("arora2017"));
  std::string headline;
  if (poles.empty()) {
    for (size_t column = 1; column <= space_->matrix().dim(); ++column) figures_.push_back(fmt::format("d{}", column));
    method.add(
        fmt::format("The vector of {} was the mean of its tokens' vectors at length 1, {}.", subject, weighting));
  } else {
    const WordAxis axis = find_axis(*space_, poles, hooks_);
    for (const ContextWord word : words_)
      places_.push_back(word.weight > 0 ? dot(space_->matrix().row(word.row), axis.direction) : 0);
    figures_ = {"place", "se"};
    headline = axis.headline + ' ';
    method.add(axis.sentence)
        .add(fmt::format("The place of {} was the mean of its tokens' places, {}, and its standard "
                         "error took the tokens as independent.",
                         subject, weighting));
  }
  std::vector<std::string> taken = figures_;
  taken.insert(taken.end(), {"tokens", "known"});
  record_columns_ = shardvec::record_columns(pack_, taken);
  result_.emplace(poles.empty() ? "embed" : "axis",
                  poles.empty() ? "Documents and their vectors" : "Documents on an axis", runs, method);
  result_->headline = headline;
}

Json DocumentScorer::json_of(const ScoredDocument& document, bool with_figures) const {
  Json row = {{record_columns_[0], document.record.number()}};
  for (const std::string_view value : document.record.values())
    row[record_columns_[row.size()]] = value.empty() ? Json() : Json(shown_value(value));
  row.update({{"tokens", document.tokens}, {"known", document.known}});
  for (size_t at = 0; with_figures && at < figures_.size(); ++at) row[figures_[at]] = document.figures[at];
  return row;
}

void DocumentScorer::score(const Visit& visit) {
  RecordReader record(pack_);
  std::vector<float> figures(figures_.size());
  Json first = Json::array();
  uint64_t scored = 0;
  const auto deliver = [&](const DocumentSums& sums) {
    std::ranges::fill(figures, std::nanf(""));
    if (sums.known > 0) (places_.empty() ? finish_vector : finish_place)(sums, figures);
    scored += sums.known > 0 ? 1 : 0;
    const ScoredDocument document = {record, sums.tokens, sums.known, figures};
    if (first.size() < kDocumentsShown) first.push_back(json_of(document, !places_.empty()));
    visit(document);
  };
  const auto deliver_empty_records = [&] {
    while (record.next() && !record.has_words()) deliver({});
  };

  BlockScanner scanner(pack_, threads_);
  // Each block's documents. The last goes on into the next block.
  std::vector<std::vector<DocumentSums>> blocks(scanner.batch_size());
  Matrix scratch(blocks.size(), space_->matrix().dim());
  const auto sum_block = [&](size_t block, size_t slot) {
    std::span<const Symbol> rest = scanner.read(block);
    blocks[slot].resize(std::ranges::count(rest, kEndOfDocument) + 1);
    for (DocumentSums& sums : blocks[slot]) {
      const std::span<const Symbol> text(rest.begin(), std::ranges::find(rest, kEndOfDocument));
      rest = rest.subspan(std::min(text.size() + 1, rest.size()));
      sums.tokens = std::ranges::count_if(text, [](Symbol symbol) { return symbol >= kFirstWord; });
      sums.known = std::ranges::count_if(text, [&](Symbol symbol) { return words_[symbol].weight > 0; });
      places_.empty() ? sum_vectors(text, words_, space_->matrix(), scratch.row(slot), sums.values)
                      : sum_places(text, words_, places_, sums.values);
    }
  };
  DocumentSums open;
  scanner.scan("scoring", hooks_.progress, sum_block, [&](size_t slots) {
    for (const std::vector<DocumentSums>& block : std::span(blocks).first(slots)) {
      for (const DocumentSums& sums : block) {
        open.add(sums);
        if (&sums == &block.back()) break;
        deliver_empty_records();
        deliver(std::exchange(open, {}));
      }
    }
    return true;
  });
  deliver_empty_records();

  const uint64_t missing = pack_.records() - scored;
  if (missing > 0) {
    hooks_.say(Level::warning, "documents that have no word with a vector, and so a row without figures: {} of {}",
               format_count(missing), format_count(pack_.records()));
  }
  result_->json.update({{"scored", scored}, {"missing", missing}});
  result_->headline += fmt::format("{} of {} documents have a {}.", format_count(scored), format_count(pack_.records()),
                                   places_.empty() ? "vector" : "place");
  std::vector<std::string> headings;
  for (const auto& cell : first[0].items()) headings.push_back(cell.key());
  ResultTable table(headings);
  for (const Json& row : first) table.add({row.begin(), row.end()});
  result_->parts.push_back(
      {first.size() < pack_.records() ? "The first documents; CSV has them all" : "Documents", "", table});
}

void DocumentScorer::write_csv(const Write& write, const Visit& visit) {
  std::string text = fmt::format("{},tokens,known,{}\n", csv_headings(record_columns_), fmt::join(figures_, ","));
  score([&](const ScoredDocument& document) {
    text += fmt::format("{},{},{}", csv_start_of_record(document.record), document.tokens, document.known);
    for (const float value : document.figures) {
      std::array<char, 20> cell = {','};
      char* digits = cell.data() + 1;
      text.append(cell.data(),
                  std::isnan(value) ? digits : std::to_chars(digits, cell.data() + cell.size(), value).ptr);
    }
    text += '\n';
    if (text.size() >= kWrittenAtOnce) write(std::exchange(text, {}));
    if (visit) visit(document);
  });
  write(text);
}

void DocumentScorer::write_json(const Write& write) {
  std::string start = compact_json(result_->json);
  start.back() = ',';
  start += "\"documents\":[";
  score([&](const ScoredDocument& document) {
    write(fmt::format("{}\n{}", std::exchange(start, ","), compact_json(json_of(document, true))));
  });
  write(fmt::format("\n],\"scored\":{},\"missing\":{}}}\n", plain_text(result_->json["scored"]),
                    plain_text(result_->json["missing"])));
}

}  // namespace shardvec

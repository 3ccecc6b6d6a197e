#include "analysis/documents.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <numeric>

#include "analysis/align.hpp"
#include "analysis/axis.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "corpus_tools/rewrite/rewrite.hpp"
#include "kernels/row_sweeps.hpp"
#include "text/tables/row.hpp"
#include "text/tables/word_sets.hpp"

namespace shardvec {
namespace {

constexpr size_t kDocumentsShown = 20;
constexpr size_t kLinesAtOnce = 512;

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

// Reading rows is the cost, so a word that a document repeats is read once. Each thread has its own.
class VectorSummer {
 public:
  VectorSummer(std::span<const ContextWord> words, const Matrix& matrix)
      : words_(words), matrix_(matrix), part_(1, matrix.dim()) {}

  void sum(std::span<const Symbol> text, std::vector<double>& values) {
    rows_.clear();
    weights_.clear();
    for (const auto [symbol, count] : tally(text)) {
      if (words_[symbol].weight == 0) continue;
      rows_.push_back(const_cast<Row>(matrix_.row(words_[symbol].row).data()));  // they are only read
      weights_.push_back(words_[symbol].weight * static_cast<float>(count));
    }
    constexpr size_t kRowsAtOnce = 256;  // in single precision
    values.assign(matrix_.dim(), 0);
    for (size_t at = 0; at < rows_.size(); at += kRowsAtOnce) {
      compose_rows(std::span(rows_).subspan(at), {&weights_[at], std::min(kRowsAtOnce, rows_.size() - at)},
                   matrix_.stride(), part_.data());
      std::ranges::transform(values, part_.row(0), values.begin(), std::plus());
    }
  }

 private:
  struct Tally {
    Symbol symbol;
    uint32_t count;
  };

  // Two words that share a slot may each get several tallies.
  std::span<const Tally> tally(std::span<const Symbol> text) {
    tallies_.resize(std::max(tallies_.size(), text.size()));
    uint32_t size = 0;
    for (const Symbol symbol : text) {
      tallies_[size] = {symbol, 0};
      uint32_t& latest = latest_[symbol % latest_.size()];
      // Without a branch, which would be guessed wrong for a third of the tokens.
      const uint32_t is_new = tallies_[latest].symbol == symbol ? 0 : 1;
      latest = std::max(latest, is_new * size);
      size += latest == size ? 1 : 0;
      ++tallies_[latest].count;
    }
    for (const Tally own : std::span(tallies_).first(size)) latest_[own.symbol % latest_.size()] = 0;
    return {tallies_.data(), size};
  }

  std::span<const ContextWord> words_;
  const Matrix& matrix_;
  Matrix part_;
  std::array<uint32_t, 8192> latest_ = {};  // by slot: a place in `tallies_`
  std::vector<Tally> tallies_;
  std::vector<Row> rows_;
  std::vector<float> weights_;
};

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

void append_cells(std::string& line, std::span<const float> figures) {
  constexpr size_t kLongestCell = 20;
  const size_t start = line.size();
  line.resize(start + kLongestCell * figures.size() + 1);
  char* end = &line[start];
  for (const float value : figures) {
    *end++ = ',';
    if (!std::isnan(value)) end = std::to_chars(end, end + kLongestCell - 1, value).ptr;
  }
  *end++ = '\n';
  line.resize(end - line.data());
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
  std::vector<VectorSummer> summers;
  while (summers.size() < threads_) summers.emplace_back(words_, space_->matrix());
  const auto sum_block = [&](size_t block, size_t slot) {
    std::span<const Symbol> rest = scanner.read(block);
    blocks[slot].resize(std::ranges::count(rest, kEndOfDocument) + 1);
    for (DocumentSums& sums : blocks[slot]) {
      const std::span<const Symbol> text(rest.begin(), std::ranges::find(rest, kEndOfDocument));
      rest = rest.subspan(std::min(text.size() + 1, rest.size()));
      sums.tokens = std::ranges::count_if(text, [](Symbol symbol) { return symbol >= kFirstWord; });
      sums.known = std::ranges::count_if(text, [&](Symbol symbol) { return words_[symbol].weight > 0; });
      places_.empty() ? summers[thread_number()].sum(text, sums.values)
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

// Printing a vector takes about half as long as making it, so the threads share that too.
void DocumentScorer::write_csv(const Write& write, const Visit& visit) {
  write(fmt::format("{},tokens,known,{}\n", csv_headings(record_columns_), fmt::join(figures_, ",")));
  // All three keep their memory from batch to batch.
  std::vector<std::string> lines(kLinesAtOnce);
  Matrix values(kLinesAtOnce, figures_.size());
  std::string text;
  size_t waiting = 0;
  const auto finish_lines = [&] {
    parallel_ranges(waiting, 8, threads_, [&](size_t begin, size_t end) {
      for (size_t line = begin; line < end; ++line) append_cells(lines[line], values.row(line));
    });
    text.clear();
    for (const std::string& line : std::span(lines).first(std::exchange(waiting, 0))) text += line;
    write(text);
  };
  score([&](const ScoredDocument& document) {
    lines[waiting].clear();
    lines[waiting] += fmt::format("{},{},{}", csv_start_of_record(document.record), document.tokens, document.known);
    std::ranges::copy(document.figures, values.row(waiting).begin());
    if (++waiting == kLinesAtOnce) finish_lines();
    if (visit) visit(document);
  });
  finish_lines();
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

#include "train/planner.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>

#include "core/parallel.hpp"
#include "train/composed_inputs.hpp"

namespace shardvec {
namespace {

// Large enough to forget the cost of a batch, and small enough that its lists do not crowd rows out of the cache.
constexpr size_t kBatchWords = 2048;
constexpr size_t kBatchOutputs = 65536;

std::span<const uint64_t> counts_in_corpus(const Lexicon& lexicon) {
  const std::span<const uint64_t> counts = lexicon.words.counts();
  return {counts.begin(), std::ranges::partition_point(counts, [](uint64_t count) { return count > 0; })};
}

bool draws_for_each_pair(const ModelSettings& settings) {
  return settings.negatives_per == NegativesPer::pair && settings.architecture == Architecture::skipgram;
}

// Appends to a plan's lists, which have room.
class ExampleWriter {
 public:
  ExampleWriter(const Task& task, Example* examples, uint32_t* outputs)
      : examples_(examples),
        outputs_(outputs),
        negative_(task.draws),
        keeps_all_(task.thins()),
        spacing_(task.settings.outputs_per_word()),
        averages_(task.settings.architecture == Architecture::cbow) {}

  void add_negatives(Example example, uint32_t inputs, uint32_t word, const uint32_t* negatives) {
    uint32_t* const out = outputs_ + output_count_;
    out[0] = word * spacing_;
    uint32_t count = 1;
    for (uint32_t draw = 0; draw < negative_; ++draw) {
      out[count] = negatives[draw] * spacing_;
      count += keeps_all_ || negatives[draw] != word ? 1 : 0;
    }
    example.labels = 1;
    add(example, inputs, count);
  }

  void add_path(Example example, uint32_t inputs, uint32_t word, const HuffmanTree& tree) {
    uint32_t* out = outputs_ + output_count_;
    for (const uint32_t node : tree.path(word)) *out++ = node * spacing_ + spacing_ - 1;
    example.labels = tree.turns(word);
    add(example, inputs, static_cast<uint32_t>(tree.path(word).size()));
  }

  void count_predictions(uint32_t inputs) { predictions_ += averages_ ? 1 : inputs; }

  Plan finish(std::span<const uint32_t> inputs, std::span<const uint32_t> offsets) {
    std::fill_n(outputs_ + output_count_, kOutputPadding, output_count_ > 0 ? outputs_[output_count_ - 1] : 0);
    return {{examples_, example_count_},
            {inputs, {outputs_, output_count_ + kOutputPadding}, offsets},
            predictions_,
            dot_products_};
  }

 private:
  void add(Example example, uint32_t inputs, uint32_t outputs) {
    example.first_output = output_count_;
    example.output_count = outputs;
    examples_[example_count_++] = example;
    output_count_ += outputs;
    dot_products_ += uint64_t{averages_ ? 1 : inputs} * outputs;
  }

  Example* examples_;
  uint32_t* outputs_;
  uint32_t negative_;
  // Thinned tiles must be full, so a negative that is the centre stays.
  bool keeps_all_;
  uint32_t spacing_;
  bool averages_;
  size_t example_count_ = 0;
  uint32_t output_count_ = 0;
  uint64_t predictions_ = 0;
  uint64_t dot_products_ = 0;
};

}  // namespace

uint32_t negative_draws(const ModelSettings& settings, const Lexicon& lexicon) {
  // The fewest that are at least half, and fill the kernel's tiles.
  const auto few = static_cast<uint32_t>(round_up(divide_up(settings.negative, 2) + 1, kWindowOutputs) - 1);
  // Their heavier steps overshoot sooner than plain ones.
  constexpr double kHighestRate = 0.06;
  if (!settings.thin_negatives || !settings.shares_negatives() || settings.architecture != Architecture::skipgram ||
      few >= settings.negative || settings.start_rate() > kHighestRate)
    return settings.negative;

  // Where a few words take most of the steps, their rows outrun the mean negative, and its lag sets them swinging.
  // Simulations diverged at ten times this pace, and not at three times.
  constexpr double kFastestPace = 2.5e-3;
  const std::span<const uint64_t> counts = counts_in_corpus(lexicon);
  const Subsampler subsampler(lexicon.words.counts(), settings.sample, lexicon.kept_shares);
  const auto chance_of_same_word = [&](const auto& weight_of) {
    double sum = 0;
    double squares = 0;
    for (uint32_t word = 0; word < counts.size(); ++word) {
      const double weight = weight_of(word, static_cast<double>(counts[word]));
      sum += weight;
      squares += weight * weight;
    }
    return squares / (sum * sum);
  };
  const double inputs =
      chance_of_same_word([&](uint32_t word, double count) { return count * subsampler.kept_share(word); });
  const double negatives =
      chance_of_same_word([&](uint32_t, double count) { return std::pow(count, settings.ns_exponent); });
  const double pairs = settings.window * (settings.fixed_window ? 2 : 1);
  return settings.start_rate() * pairs * settings.negative * std::sqrt(inputs * negatives) <= kFastestPace
             ? few
             : settings.negative;
}

Task::Task(const Pack& corpus, const Lexicon& words, const ModelSettings& model_settings,
           const Composition& composition, uint64_t most_positions)
    : pack(corpus),
      lexicon(words),
      settings(model_settings),
      draws(negative_draws(settings, lexicon)),
      schedule(settings, pack.blocks().size(), most_positions),
      subsampler(lexicon.words.counts(), settings.sample, lexicon.kept_shares) {
  if (settings.negative > 0) negatives.emplace(counts_in_corpus(lexicon), settings.ns_exponent);
  if (settings.hierarchical_softmax) tree.emplace(counts_in_corpus(lexicon));
  if (settings.bootstrap) bootstrap.emplace(pack.totals().documents, settings.seed);
  std::vector<double> kept;
  for (uint32_t word = 0; word < lexicon.words.size(); ++word)
    kept.push_back(static_cast<double>(lexicon.words.count(word)) * subsampler.kept_share(word));
  for (size_t word = 0; word < kept.size() && settings.decay > 0; ++word)
    decays.push_back(static_cast<float>(settings.decay / std::sqrt(std::max(kept[word], 1.0))));
  if (!composition.is_plain()) chances = chances_of_change(composition, kept);
}

void Task::count_copies(uint64_t block, std::span<const Symbol> symbols, std::vector<uint32_t>& copies) const {
  copies.resize(std::ranges::count(symbols, kEndOfDocument) + 1);
  uint64_t document = pack.blocks()[block].document;
  if (bootstrap) return bootstrap->copies(document, copies);
  for (uint32_t& each : copies) each = settings.part.has(stretches.at(block, document++)) ? 1 : 0;
}

std::vector<uint64_t> count_words_read(const Task& task, unsigned threads) {
  const size_t blocks = task.pack.blocks().size();
  std::vector<uint64_t> totals(task.lexicon.words.size());
  std::mutex mutex;
  parallel_ranges(blocks, std::max<size_t>(divide_up(blocks, threads), 1), threads, [&](size_t begin, size_t end) {
    std::vector<uint64_t> counts(totals.size());
    std::vector<uint32_t> copies;
    BlockReader reader(task.pack);
    for (size_t block = begin; block < end; ++block) {
      const std::span<const Symbol> symbols = reader.read(block);
      task.count_copies(block, symbols, copies);
      size_t document = 0;
      for (const Symbol symbol : symbols) {
        document += symbol == kEndOfDocument ? 1 : 0;
        if (symbol < kFirstWord || copies[document] == 0) continue;
        if (const uint32_t row = task.lexicon.row_of(symbol - kFirstWord); row != Lexicon::kNoRow)
          counts[row] += copies[document];
      }
    }
    const std::lock_guard lock(mutex);
    std::ranges::transform(totals, counts, totals.begin(), std::plus());
  });
  return totals;
}

Planner::Planner(const Task& task, IoMode io)
    : task_(task), reader_(task.pack, io), words_(kMaxBlockSymbols + 1), sentence_ends_(kMaxBlockSymbols + 1) {
  const ModelSettings& settings = task.settings;
  const uint32_t reuse = settings.negatives_per == NegativesPer::pair ? 1 : settings.negative_reuse;
  if (task.negatives) negatives_.emplace(*task.negatives, reuse, task.draws);
  if (!task.lexicon.row_of_rest.empty()) mapped_.resize(kMaxBlockSymbols);
  if (!task.reads_all()) copies_.reserve(kMaxBlockSymbols + 1);

  const size_t groups = draws_for_each_pair(settings) ? 2 * settings.window : 1;
  const size_t outputs = groups * (1 + task.draws) + (task.tree ? task.tree->depth() : 0);
  batch_words_ = std::clamp<size_t>(kBatchOutputs / outputs, 1, kBatchWords);
  examples_.resize(batch_words_ * (groups + (task.tree ? 1 : 0)));
  outputs_.resize(batch_words_ * outputs + kOutputPadding);
  offsets_.resize(settings.position_rows());
  std::iota(offsets_.begin(), offsets_.end(), 0U);
}

uint64_t Planner::load(uint64_t position) {
  const uint64_t block = task_.schedule.block_at(position);
  random_ = Random(task_.settings.seed, Purpose::windows, position);
  if (negatives_) negatives_->restart(Random(task_.settings.seed, Purpose::negatives, position));
  size_ = sentences_ = done_ = sentence_ = 0;
  const std::span<const Symbol> symbols = map_to_rows(reader_.read(block));
  return task_.reads_all() ? subsample(symbols) : subsample_resampled(symbols, block);
}

void Planner::skip_to(size_t word) {
  done_ = word;
  random_ = Random(random_.next(), word);
  if (negatives_) negatives_->restart(Random(random_.next(), Purpose::negatives));
}

void Planner::read_ahead(uint64_t position) const {
  if (position < task_.schedule.positions()) reader_.read_ahead(task_.schedule.block_at(position));
}

std::span<const Symbol> Planner::map_to_rows(std::span<const Symbol> symbols) {
  const Lexicon& lexicon = task_.lexicon;
  if (lexicon.row_of_rest.empty()) return symbols;
  std::ranges::transform(symbols, mapped_.begin(), [&](Symbol symbol) {
    return symbol < kFirstWord ? symbol : kFirstWord + lexicon.row_of(symbol - kFirstWord);
  });
  return std::span(mapped_).first(symbols.size());
}

// Appends the survivors, and ends their last sentence. What survives is a coin toss, so the loop has no branches.
uint64_t Planner::subsample(std::span<const Symbol> symbols) {
  if (words_.size() <= size_ + symbols.size()) words_.resize(2 * (size_ + symbols.size()));
  if (sentence_ends_.size() <= sentences_ + symbols.size()) sentence_ends_.resize(2 * (sentences_ + symbols.size()));
  const uint32_t rows = mapped_.empty() ? task_.lexicon.ranked : task_.lexicon.words.size();
  const Subsampler& subsampler = task_.subsampler;
  uint32_t* const words = words_.data();
  uint32_t* const sentence_ends = sentence_ends_.data();
  Random random = random_;
  size_t size = size_;
  size_t sentences = sentences_;
  uint64_t tokens = 0;
  for (const Symbol symbol : symbols) {
    // Sentence ends wrap round to rows that no model has.
    const uint32_t row = symbol - kFirstWord;
    const size_t known = row < rows ? 1 : 0;
    words[size] = row;
    sentence_ends[sentences] = static_cast<uint32_t>(size);
    size += known & (subsampler.keeps(symbol, static_cast<uint32_t>(random.next())) ? 1U : 0U);
    sentences += symbol < kFirstWord ? 1 : 0;
    tokens += known;
  }
  sentence_ends[sentences] = static_cast<uint32_t>(size);
  random_ = random;
  size_ = size;
  sentences_ = sentences + 1;
  return tokens;
}

// A document's copies go in separate passes over the block, so that they are not trained back to back.
uint64_t Planner::subsample_resampled(std::span<const Symbol> symbols, uint64_t block) {
  task_.count_copies(block, symbols, copies_);
  uint64_t tokens = 0;
  for (uint32_t pass = 0, passes = std::ranges::max(copies_); pass < passes; ++pass) {
    auto begin = symbols.begin();
    for (const uint32_t wanted : copies_) {
      const auto end = std::find(begin, symbols.end(), kEndOfDocument);
      if (pass < wanted) tokens += subsample({begin, end});
      begin = end == symbols.end() ? end : end + 1;
    }
  }
  return tokens;
}

Plan Planner::plan(size_t end) {
  const ModelSettings& settings = task_.settings;
  const uint32_t window = settings.window;
  const bool each_pair = draws_for_each_pair(settings);
  end = std::min({end, size_, done_ + batch_words_});
  // Positions in the plan count from the first word that its windows can reach.
  const size_t origin = done_ - std::min<size_t>(done_, window);
  const std::span<const uint32_t> words = std::span(words_).subspan(origin, std::min(end + window, size_) - origin);
  ExampleWriter writer(task_, examples_.data(), outputs_.data());
  Random random = random_;

  while (done_ < end) {
    while (sentence_ends_[sentence_] <= done_) ++sentence_;
    const auto start =
        static_cast<uint32_t>(std::max<size_t>(sentence_ > 0 ? sentence_ends_[sentence_ - 1] : 0, origin) - origin);
    const auto stop = static_cast<uint32_t>(sentence_ends_[sentence_] - origin);
    const auto first_centre = static_cast<uint32_t>(done_ - origin);
    done_ = std::min<size_t>(end, sentence_ends_[sentence_]);
    if (stop - start < 2) continue;
    for (uint32_t centre = first_centre, last = static_cast<uint32_t>(done_ - origin); centre < last; ++centre) {
      const uint32_t radius = settings.fixed_window ? window : 1 + random.below(window);
      const uint32_t fresh = task_.thins() ? negatives_->next_fresh() : task_.draws;
      const Example example{.first_input = centre - std::min(radius, centre - start),
                            .last_input = std::min(centre + radius + 1, stop),
                            .centre = centre,
                            .fresh = fresh < task_.draws ? 1 + fresh : 0};
      const uint32_t inputs = example.last_input - example.first_input - 1;
      writer.count_predictions(inputs);
      if (task_.tree) writer.add_path(example, inputs, words[centre], *task_.tree);
      if (!negatives_) continue;
      if (!each_pair) {
        writer.add_negatives(example, inputs, words[centre], negatives_->take(task_.draws));
        continue;
      }
      for (uint32_t input = example.first_input; input < example.last_input; ++input) {
        if (input != centre)
          writer.add_negatives({input, input + 1, centre}, 1, words[centre], negatives_->take(task_.draws));
      }
    }
  }
  random_ = random;
  return writer.finish(words, offsets_);
}

}  // namespace shardvec

#include "analysis/align.hpp"

#include <algorithm>
#include <numeric>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/vectors/inputs.hpp"
#include "cli/vectors/output.hpp"
#include "cli/vectors/table.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"

namespace shardvec::cli {
namespace {

void warn_if_underdetermined(const std::string& path, size_t anchors, size_t dim) {
  if (anchors >= dim) return;
  log(Level::warning, "{}: {} shared words cannot fix a rotation in {} dimensions, so the fit will flatter them", path,
      anchors, dim);
}

class AlignCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("BASE", &base_path_, "The space to rotate onto").required();
    options.positional("OTHER", &other_paths_, "The space to rotate; with --average, one or more").required();
    options.setting("output", output_.path, "Where the rotated or averaged vectors go").short_name('o');
    output_.declare_format(options);
    options.setting("average", average_, "Average all the runs, on the words that every one has");
    options.setting("anchors", anchors_, "Fit on the N most frequent shared words").range(1).default_is("all");
    options.setting("top", top_, "List the N words that moved most").short_name('k');
    options.setting("among", among_, "List only from the N most frequent shared words").range(1);
    style_.declare(options);
    options.threads(threads_);
  }

  ExitStatus run(const Options& options) override {
    check(options);
    std::vector<std::string> inputs = other_paths_;
    inputs.push_back(base_path_);
    for (const std::string& input : inputs) require_readable(input);
    if (!output_.path.empty()) output_.open(options, inputs);
    average_ ? average() : rotate();
    return kDone;
  }

 private:
  void check(const Options& options) const {
    style_.check();
    if (!average_ && other_paths_.size() > 1) fail<UsageError>("align takes two files, unless you add --average");
    if (output_.is_standard_output() && style_.csv) {
      fail<UsageError>("--csv and the vectors cannot both go to standard output; name an output file");
    }
    if (!average_) return;
    if (output_.path.empty()) fail<UsageError>("--average needs somewhere to write; add -o FILE");
    for (const char* name : {"anchors", "top", "among", "csv"}) {
      if (options.given(name)) fail<UsageError>("--{} has no meaning with --average; leave it out", name);
    }
  }

  void average() {
    Vectors sum = read_unit_vectors(base_path_, threads_);
    Json runs = Json::array({{{"file", base_path_}, {"words", sum.words.size()}}});
    uint32_t largest = sum.words.size();
    for (const std::string& path : other_paths_) {
      Vectors next = read_vector_file(path, threads_);
      runs.push_back({{"file", path}, {"words", next.words.size()}});
      largest = std::max(largest, next.words.size());
      const SharedRows shared = shared_rows(sum, base_path_, next, path);
      warn_if_underdetermined(path, shared.base.size(), sum.matrix.dim());
      add_aligned(sum, std::move(next), shared, threads_);
    }
    if (largest > sum.words.size()) {
      log(Level::warning, "words of the largest run left out because some run lacks them: {} of {}",
          format_count(largest - sum.words.size()), format_count(largest));
    }
    normalize_rows(sum.matrix, threads_);
    output_.write(sum, threads_);
    if (style_.json) print_json({{"shared_words", sum.words.size()}, {"runs", runs}});
  }

  void rotate() {
    const std::string& other_path = other_paths_.front();
    const Vectors base = read_vector_file(base_path_, threads_);
    Vectors other = read_vector_file(other_path, threads_);
    const SharedRows shared = shared_rows(base, base_path_, other, other_path);
    const size_t anchors = std::min<size_t>(anchors_.value_or(UINT32_MAX), shared.base.size());
    warn_if_underdetermined(other_path, anchors, base.matrix.dim());
    rotate_onto(base.matrix, other.matrix, shared, anchors, threads_);
    if (!output_.path.empty()) output_.write(other, threads_);

    std::vector<double> cosines(shared.base.size());
    for (size_t i = 0; i < cosines.size(); ++i) {
      cosines[i] = cosine(base.matrix.row(shared.base[i]), other.matrix.row(shared.other[i]));
    }
    const double mean = std::accumulate(cosines.begin(), cosines.end(), 0.0) / static_cast<double>(cosines.size());
    log(Level::info, "{} shared words, with a mean cosine of {:.4f} once aligned", format_count(cosines.size()), mean);
    if (output_.is_standard_output()) return;

    std::vector<size_t> order(std::min<size_t>(among_, cosines.size()));
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](size_t i) { return std::pair(cosines[i], i); });
    order.resize(std::min<size_t>(top_, order.size()));
    Table table({"word", "cosine", "base_rank", "other_rank"});
    Json moved = Json::array();
    for (const size_t i : order) {
      const std::string word(base.words.word(shared.base[i]));
      const uint64_t base_rank = shared.base[i] + 1;
      const uint64_t other_rank = shared.other[i] + 1;
      table.add({word, cosines[i], base_rank, other_rank});
      moved.push_back({{"word", word}, {"cosine", cosines[i]}, {"base_rank", base_rank}, {"other_rank", other_rank}});
    }
    if (style_.json) {
      print_json({{"shared_words", cosines.size()}, {"anchors", anchors}, {"mean_cosine", mean}, {"moved", moved}});
    } else {
      style_.print_table(table);
    }
  }

  std::string base_path_;
  std::vector<std::string> other_paths_;
  VectorOutput output_;
  bool average_ = false;
  std::optional<uint32_t> anchors_;
  uint32_t top_ = 20;
  uint32_t among_ = 20000;
  OutputStyle style_;
  uint32_t threads_ = 1;
};

const bool align_registered = register_command<AlignCommand>({
    .name = "align",
    .group = Group::vectors,
    .summary = "Rotate one space onto another, or average several runs",
    .description = "Finds the rotation that best matches the words two spaces share (orthogonal Procrustes), applies "
                   "it to all of OTHER, and lists the words that moved most. With --average it combines runs into "
                   "one steadier model.",
    .example = "shardvec align 1900s.bin 1990s.bin -o 1990s-aligned.bin\n"
               "shardvec align --average run1.bin run2.bin run3.bin -o average.bin",
});

}  // namespace
}  // namespace shardvec::cli

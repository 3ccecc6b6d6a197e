#include "train/worker.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "train/intended_race.hpp"

namespace shardvec {
namespace {

// Guessing at even odds costs 0.69 a dot product, and a sound run only falls from there.
constexpr double kDivergedLoss = 8;

}  // namespace

Worker::Worker(const Task& task, const Model& model, const RunSettings& run, const HotTables& hot, unsigned number)
    : task_(task),
      kernel_(run.kernel),
      planner_(task, run.io),
      hot_rows_(by_side([&](Side side) { return HotRows(hot[side], number); })),
      scratch_(2, task.settings.dim) {
  for (const Side side : kSides)
    rows_[side].resize(planner_.most_rows(side) * (side == kInputSide ? model.composition.most_parts() : 1));
  if (task.thins())
    thinning_.emplace(task.settings.dim, static_cast<float>(task.settings.negative) / static_cast<float>(task.draws));
  if (!model.composition.is_plain()) composed_.emplace(model, task.chances, task.settings.window);
}

size_t Worker::word_at(double place) const {
  return static_cast<size_t>((place - static_cast<double>(position_)) * static_cast<double>(planner_.size()));
}

// Whoever trains the start of a block counts its tokens.
void Worker::load(double place) {
  position_ = static_cast<uint64_t>(place);
  tally_ = {.tokens = planner_.load(position_)};
  if (thinning_) thinning_->forget();
  if (place == static_cast<double>(position_)) return;
  tally_ = {};
  planner_.skip_to(word_at(place));
}

const Plan& Worker::plan(size_t end) {
  const double within =
      static_cast<double>(planner_.done()) / static_cast<double>(std::max<size_t>(planner_.size(), 1));
  progress_ = (static_cast<double>(position_) + within) / static_cast<double>(task_.schedule.positions());
  plan_ = planner_.plan(end);
  if (!task_.decays.empty()) {
    decays_.clear();
    for (const uint32_t word : plan_.rows[kInputSide]) decays_.push_back(task_.decays[word]);
  }
  if (composed_) {
    const Random random(task_.settings.seed, Purpose::parts, position_, planner_.done());
    plan_.rows[kInputSide] = composed_->expand(plan_.rows[kInputSide], random);
  }
  return plan_;
}

void Worker::bind_shared() {
  for (const Side side : kSides) hot_rows_[side].bind(plan_.rows[side], rows_[side].data());
}

void Worker::train(double least_progress) {
  const ModelSettings& settings = task_.settings;
  const Batch batch{.examples = plan_.examples,
                    .inputs = std::span(rows_[kInputSide]).first(plan_.rows[kInputSide].size()),
                    .outputs = std::span(rows_[kOutputSide]).first(plan_.rows[kOutputSide].size()),
                    .dim = settings.dim,
                    .rate = task_.schedule.rate_at(std::max(progress_, least_progress)),
                    .average_inputs = settings.architecture == Architecture::cbow,
                    .input_lead = settings.window + 2,
                    .scratch = scratch_.data(),
                    .positions = rows_[kPositionSide],
                    .decays = decays_,
                    .thinning = thinning_ ? &*thinning_ : nullptr};
  const auto kernel = kernel_ == KernelChoice::tuned ? update : update_reference;
  const double loss = composed_ ? composed_->train(batch, kernel) : kernel(batch);
  tally_ += {.loss = loss, .predictions = plan_.predictions, .dot_products = plan_.dot_products};
  if (!(tally_.loss <= kDivergedLoss * static_cast<double>(tally_.dot_products + 100))) fail_diverged(settings);
}

void Worker::train_between(double begin, double end, double least_progress, std::span<Tally> epochs,
                           const std::function<void(const Plan&)>& after_batch) {
  for (double place = begin; place < end; place = place_) {
    tally_ = {};
    if (place != place_ || place == std::floor(place)) load(place);
    place_ = std::min(end, static_cast<double>(position_ + 1));
    for (const size_t last = word_at(place_); planner_.done() < last;) {
      plan(last);
      bind_shared();
      {
        const IntendedRace race{};
        train(least_progress);
      }
      if (planner_.done() < last || place_ < end) end_batch();
      if (after_batch) after_batch(plan_);
    }
    epochs[epoch()] += tally_;
  }
  flush_hot_rows();
}

void Worker::end_batch() {
  ++batches_held_;
  for (HotRows& hot : hot_rows_) hot.flush(batches_held_);
}

void Worker::flush_hot_rows() {
  batches_held_ = 0;
  for (HotRows& hot : hot_rows_) hot.flush();
}

void fail_diverged(const ModelSettings& settings) {
  fail("training diverged, so no vectors were written; lower ⟦alpha⟧ from {}", settings.start_rate());
}

}  // namespace shardvec

#include "train/worker.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace shardvec {
namespace {

// Guessing at even odds costs 0.69 a dot product, and a sound run only falls from there.
constexpr double kDivergedLoss = 8;

}  // namespace

Worker::Worker(const Task& task, const Model& model, const RunSettings& run, HotRowPolicy hot)
    : task_(task),
      kernel_(run.kernel),
      planner_(task, run.io),
      hot_rows_{HotRows(model[kInputSide], hot.rows), HotRows(model[kOutputSide], hot.rows)},
      batches_to_hold_(hot.batches),
      scratch_(2, task.settings.dim) {
  for (const Side side : kSides)
    rows_[side].resize(planner_.most_rows(side) * (side == kInputSide ? model.composition.most_parts() : 1));
  if (!model.composition.is_plain()) composed_.emplace(model, task.settings.window);
}

void Worker::load(uint64_t position) {
  position_ = position;
  tally_ = {.tokens = planner_.load(position)};
}

const Plan& Worker::plan(size_t end) {
  const double within =
      static_cast<double>(planner_.done()) / static_cast<double>(std::max<size_t>(planner_.size(), 1));
  progress_ = (static_cast<double>(position_) + within) / static_cast<double>(task_.schedule.positions());
  plan_ = planner_.plan(end);
  if (composed_) plan_.rows[kInputSide] = composed_->expand(plan_.rows[kInputSide]);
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
                    .scratch = scratch_.data()};
  const auto kernel = kernel_ == KernelChoice::tuned ? update : update_reference;
  const double loss = composed_ ? composed_->train(batch, kernel) : kernel(batch);
  tally_ += {.loss = loss, .predictions = plan_.predictions, .dot_products = plan_.dot_products};
  if (!(tally_.loss <= kDivergedLoss * static_cast<double>(tally_.dot_products + 100))) fail_diverged(settings);
}

void Worker::end_batch(bool is_last) {
  if (++batches_held_ >= batches_to_hold_ || is_last) flush_hot_rows();
}

void Worker::flush_hot_rows() {
  batches_held_ = 0;
  for (HotRows& hot : hot_rows_) hot.flush();
}

void fail_diverged(const ModelSettings& settings) {
  fail("training diverged, so no vectors were written; lower --alpha from {}", settings.start_rate());
}

}  // namespace shardvec

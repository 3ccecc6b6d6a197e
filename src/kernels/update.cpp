// The fused kernel. It cuts examples into tiles of a few inputs by a few outputs, and works on their rows in place:
// one sweep along the dimensions for a tile's dot products, and one more that moves both sides.
#include "kernels/update.hpp"

#include <algorithm>
#include <utility>

#include "core/matrix.hpp"
#include "processor.hpp"
#include "targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "update.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "context-inl.hpp"
#include "tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shardvec::HWY_NAMESPACE {

// The next of the fewest near-equal parts: a full tile and a sliver would waste more than two halves.
template <size_t kLargest>
HWY_INLINE size_t next_part(size_t left) {
  return std::min(left > kLargest ? (left + 1) / 2 : left, kLargest);
}

// An example's inputs, numbered from 0 without the centre.
class Context {
 public:
  HWY_INLINE Context(const Batch& batch, const Example& example)
      : rows_(&batch.inputs[example.first_input]), centre_(example.centre - example.first_input) {
    const uint32_t span = example.last_input - example.first_input;
    size_ = span - (centre_ < span ? 1 : 0);
  }

  HWY_INLINE size_t size() const { return size_; }
  HWY_INLINE Row operator[](size_t index) const { return rows_[index + (index >= centre_ ? 1 : 0)]; }

 private:
  const Row* rows_;
  uint32_t centre_;  // wraps round to a large number if the centre comes before the inputs
  uint32_t size_;
};

template <size_t kMostInputs>
class Tiler {
 public:
  HWY_INLINE explicit Tiler(const Batch& batch) : batch_(batch), logistic_(batch.rate) {
    tile_.width = round_up(batch.dim, kLanes);
  }

  // `inputs` is anything with size() and [].
  template <class Inputs>
  HWY_INLINE void train(const Example& example, const Inputs& inputs) {
    const Row upcoming = batch_.inputs[std::min<size_t>(example.centre + batch_.input_lead, batch_.inputs.size() - 1)];
    const Row* outputs = &batch_.outputs[example.first_output];
    uint64_t labels = example.labels;
    for (size_t outputs_left = example.output_count; outputs_left > 0;) {
      const size_t output_count = next_part<kTileOutputs>(outputs_left);
      for (size_t done = 0; done < inputs.size();) {
        const size_t input_count = next_part<kMostInputs>(inputs.size() - done);
        // Filling every slot costs less than mispredicting how many are needed.
        for (size_t slot = 0; slot < kMostInputs; ++slot)
          tile_.inputs[slot] = inputs[std::min(done + slot, inputs.size() - 1)];
        tile_.outputs = outputs;
        tile_.labels = static_cast<uint32_t>(labels) & ((1U << output_count) - 1);
        tile_.upcoming_input = done == 0 ? upcoming : nullptr;
        kShapes[(output_count - 1) * kMostInputs + input_count - 1](logistic_, tile_);
        done += input_count;
      }
      outputs += output_count;
      outputs_left -= output_count;
      labels >>= output_count;
    }
  }

  HWY_INLINE double loss() const { return logistic_.loss(); }

 private:
  using Shape = void (*)(Logistic&, Tile&);

  template <size_t... kIndex>
  static constexpr std::array<Shape, sizeof...(kIndex)> all_shapes(std::index_sequence<kIndex...> /*indices*/) {
    return {train_tile<kIndex % kMostInputs + 1, kIndex / kMostInputs + 1>...};
  }

  static constexpr auto kShapes = all_shapes(std::make_index_sequence<kMostInputs * kTileOutputs>());

  const Batch& batch_;
  Logistic logistic_;
  Tile tile_{};
};

double update_skipgram(const Batch& batch) {
  Tiler<kTileInputs> tiler(batch);
  for (const Example& example : batch.examples) tiler.train(example, Context(batch, example));
  return tiler.loss();
}

template <bool kWeighs, size_t... kIndex>
double update_cbow(const Batch& batch, std::index_sequence<kIndex...> /*indices*/) {
  static constexpr std::array kAdders = {add_to_mean<kWeighs, kIndex + 1>...};
  static constexpr std::array kSpreaders = {spread_change<kWeighs, kIndex + 1>...};
  Tiler<1> tiler(batch);
  const size_t width = round_up(batch.dim, kLanes);
  ContextPart part{{}, nullptr, width, batch.scratch, batch.scratch + width};
  for (const Example& example : batch.examples) {
    const Context context(batch, example);
    const auto take_part = [&](size_t done) HWY_ATTR {
      for (size_t slot = 0; slot < kContextRows; ++slot)
        part.rows[slot] = context[std::min(done + slot, context.size() - 1)];
      if constexpr (kWeighs)
        part.weights = &batch.positions[batch.positions.size() / 2 - (example.centre - example.first_input) + done];
      return std::min(kContextRows, context.size() - done) - 1;
    };
    for (size_t done = 0; done < context.size(); done += kContextRows) {
      const bool is_last = done + kContextRows >= context.size();
      kAdders[take_part(done)](part, done == 0, is_last ? 1 / static_cast<float>(context.size()) : 1);
    }
    tiler.train(example, std::array{part.moved});
    for (size_t done = 0; done < context.size(); done += kContextRows) kSpreaders[take_part(done)](part);
  }
  return tiler.loss();
}

double update_batch(const Batch& batch) {
  constexpr std::make_index_sequence<kContextRows> kSizes;
  if (!batch.average_inputs) return update_skipgram(batch);
  return batch.positions.empty() ? update_cbow<false>(batch, kSizes) : update_cbow<true>(batch, kSizes);
}

}  // namespace shardvec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shardvec {

HWY_EXPORT(update_batch);

double update(const Batch& batch) {
  const FlushDenormals flush;
  return HWY_DYNAMIC_DISPATCH(update_batch)(batch);
}

}  // namespace shardvec
#endif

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

double update_cbow(const Batch& batch) {
  Tiler<1> tiler(batch);
  const size_t width = round_up(batch.dim, kLanes);
  float* const mean = batch.scratch;
  float* const moved = batch.scratch + width;
  for (const Example& example : batch.examples) {
    const Context context(batch, example);
    const FloatVector share = splat(1 / static_cast<float>(context.size()));
    for (size_t at = 0; at < width; at += kLanes) {
      FloatVector sum = splat(0);
      for (size_t index = 0; index < context.size(); ++index) sum = hn::Add(sum, load(context[index] + at));
      store(hn::Mul(sum, share), mean + at);
      store(hn::Mul(sum, share), moved + at);
    }
    tiler.train(example, std::array{moved});
    for (size_t at = 0; at < width; at += kLanes) {
      const FloatVector change = hn::Sub(load(moved + at), load(mean + at));
      for (size_t index = 0; index < context.size(); ++index) {
        const Row row = context[index];
        store(hn::Add(load(row + at), change), row + at);
      }
    }
  }
  return tiler.loss();
}

double update_batch(const Batch& batch) { return batch.average_inputs ? update_cbow(batch) : update_skipgram(batch); }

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

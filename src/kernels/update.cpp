// The fused kernel. It cuts examples into tiles of a few inputs by a few outputs, and works on their rows in place:
// one sweep along the dimensions for a tile's dot products, and one more that moves both sides.
#include "kernels/update.hpp"

#include <algorithm>
#include <utility>

#include "core/matrix.hpp"
#include "kernels/instruction_set.hpp"
#include "kernels/thinning.hpp"
#include "processor.hpp"
#include "targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "update.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "context-inl.hpp"
#include "paired_tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shardvec::HWY_NAMESPACE {

template <size_t kMostInputs, bool kPaired = false>
class Tiler {
 public:
  HWY_INLINE explicit Tiler(const Batch& batch) : batch_(batch), logistic_(batch.rate) {
    tile_.width = round_up(batch.dim, kLanes);
  }

  // `inputs` is anything with size() and [].
  template <class Inputs>
  HWY_INLINE void train(const Example& example, const Inputs& inputs) {
    const Row upcoming = upcoming_input(example);
    const Row* outputs = &batch_.outputs[example.first_output];
    uint64_t labels = example.labels;
    for (size_t outputs_left = example.output_count; outputs_left > 0;) {
      const size_t output_count = next_part<kTileOutputs>(outputs_left);
      for (size_t done = 0; done < inputs.size();) {
        const size_t input_count = next_part < kMostInputs, kPaired ? 2 : 1 > (inputs.size() - done);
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

  // CBOW, with kTileOutputs outputs and at most kFusedRows inputs.
  template <size_t... kIndex>
  HWY_INLINE void train_mean(const Example& example, const Context& context, std::index_sequence<kIndex...> /*sizes*/) {
    static constexpr std::array kSizes = {train_fused<kIndex + 1>...};
    tile_.inputs[0] = batch_.scratch;
    tile_.outputs = &batch_.outputs[example.first_output];
    tile_.labels = static_cast<uint32_t>(example.labels) & ((1U << kTileOutputs) - 1);
    tile_.upcoming_input = upcoming_input(example);
    kSizes[context.size() - 1](logistic_, tile_, context);
  }

  HWY_INLINE double loss() const { return logistic_.loss(); }

 private:
  using Shape = void (*)(Logistic&, Tile&);

  HWY_INLINE Row upcoming_input(const Example& example) const {
    return batch_.inputs[std::min<size_t>(example.centre + batch_.input_lead, batch_.inputs.size() - 1)];
  }

  template <size_t... kIndex>
  static constexpr std::array<Shape, sizeof...(kIndex)> all_shapes(std::index_sequence<kIndex...> /*indices*/) {
#if HWY_TARGET == HWY_AVX3
    if constexpr (kPaired) return {train_paired_tile<kIndex % kMostInputs + 1, kIndex / kMostInputs + 1>...};
#endif
    return {train_tile<kIndex % kMostInputs + 1, kIndex / kMostInputs + 1>...};
  }

  static constexpr auto kShapes = all_shapes(std::make_index_sequence<kMostInputs * kTileOutputs>());

  const Batch& batch_;
  Logistic logistic_;
  Tile tile_{};
};

template <bool kPaired>
double update_skipgram(const Batch& batch) {
  Tiler<kTileInputs, kPaired> tiler(batch);
  for (const Example& example : batch.examples) {
    decay_centre(batch, example);
    tiler.train(example, Context(batch, example));
  }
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
    decay_centre(batch, example);
    const Context context(batch, example);
    if (!kWeighs && example.output_count == kTileOutputs && context.size() <= kFusedRows) {
      tiler.train_mean(example, context, std::make_index_sequence<kFusedRows>());
      continue;
    }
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
  if (!batch.average_inputs)
    return uses_bfloat16() ? update_skipgram<HWY_TARGET == HWY_AVX3>(batch) : update_skipgram<false>(batch);
  return batch.positions.empty() ? update_cbow<false>(batch, kSizes) : update_cbow<true>(batch, kSizes);
}

}  // namespace shardvec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shardvec {

HWY_EXPORT(update_batch);

double update(const Batch& batch) {
  const FlushDenormals flush;
  return batch.thinning != nullptr ? update_thinned(batch) : HWY_DYNAMIC_DISPATCH(update_batch)(batch);
}

}  // namespace shardvec
#endif

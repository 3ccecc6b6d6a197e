// The kernel for thinned negatives. Its outputs are few enough to stay in registers while a whole window passes,
// so an example takes two sweeps along the dimensions: one for its dot products, and one that moves both sides.
#include <algorithm>
#include <utility>

#include "kernels/thinning.hpp"
#include "targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "thinned.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "context-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shardvec::HWY_NAMESPACE {

constexpr size_t kWindowInputs = 10;

// The rows that a later example will bring into use. Its others are in cache already.
HWY_INLINE std::array<Row, 3> upcoming_rows(const Batch& batch, const Example& example) {
  // Time enough for a row to arrive from memory.
  constexpr size_t kExamplesAhead = 4;
  const size_t index = &example - batch.examples.data();
  const Example& later = batch.examples[std::min(index + kExamplesAhead, batch.examples.size() - 1)];
  return {batch.inputs[std::min<size_t>(example.centre + batch.input_lead, batch.inputs.size() - 1)],
          batch.outputs[later.first_output], batch.outputs[later.first_output + later.fresh]};
}

// Addresses as locals, because a vector store might alias anything else.
template <size_t kCount>
HWY_INLINE std::array<Row, kCount> rows_from(const auto& rows, size_t first) {
  std::array<Row, kCount> some;
  SHARDVEC_UNROLLED
  for (size_t index = 0; index < kCount; ++index) some[index] = rows[first + index];
  return some;
}

// In the fewest near-equal tiles that the registers hold.
template <size_t kInputs>
HWY_INLINE void find_window_dots(const Row* inputs, const Row* outputs, size_t width, float* sums) {
  constexpr size_t kNow = divide_up(kInputs, divide_up(kInputs, (kRegisters - 1) / (kWindowOutputs + 1)));
  find_dots<kNow, kWindowOutputs>(inputs, outputs, width, sums);
  if constexpr (kNow < kInputs)
    find_window_dots<kInputs - kNow>(inputs + kNow, outputs, width, sums + kNow * kWindowOutputs);
}

// The example's inputs from `first_input` on, against its outputs from `first_output` on.
template <size_t kInputs>
void train_window(Logistic& logistic, const Batch& batch, const Example& example, size_t first_input,
                  size_t first_output) {
  constexpr size_t kPairs = kInputs * kWindowOutputs;
  const size_t width = round_up(batch.dim, kLanes);
  const auto inputs = rows_from<kInputs>(Context(batch, example), first_input);
  const auto outputs = rows_from<kWindowOutputs>(batch.outputs, example.first_output + first_output);
  // By input, then output. They are dot products at first.
  HWY_ALIGN std::array<float, round_up(kPairs, kLanes) + kLanes> steps;
  find_window_dots<kInputs>(inputs.data(), outputs.data(), width, steps.data());
  const uint32_t first_of_each = first_output == 0 ? 0x11111111 : 0;
  SHARDVEC_UNROLLED
  for (size_t first = 0; first < kPairs; first += kLanes) {
    store(
        logistic.steps(load(&steps[first]), first_of_each >> first % kWindowOutputs, std::min(kLanes, kPairs - first)),
        &steps[first]);
  }

  const std::array<Row, 3> upcoming = upcoming_rows(batch, example);
  const float usual_step = batch.rate * batch.thinning->usual_step();
  const float* const mean_negative = batch.thinning->mean_negative();
  const float first_step = first_output == 0 ? 0 : usual_step;
  const float all_steps = first_step + usual_step * (kWindowOutputs - 1);
  size_t at = 0;
  do {
    if (kLanes == kLineFloats || at % kLineFloats == 0) {
      SHARDVEC_UNROLLED
      for (const Row row : upcoming) prefetch(row + at);
    }
    FloatVector held[kWindowOutputs];
    FloatVector changes[kWindowOutputs];
    FloatVector correction = hn::Mul(load(mean_negative + at), splat(-all_steps));
    SHARDVEC_UNROLLED
    for (size_t o = 0; o < kWindowOutputs; ++o) {
      held[o] = in_register(load(outputs[o] + at));
      correction = hn::MulAdd(held[o], splat(o == 0 ? first_step : usual_step), correction);
    }
    SHARDVEC_UNROLLED
    for (size_t i = 0; i < kInputs; ++i) {
      const FloatVector input = in_register(load(inputs[i] + at));
      FloatVector moved = hn::Add(input, correction);
      SHARDVEC_UNROLLED
      for (size_t o = 0; o < kWindowOutputs; ++o) {
        const FloatVector step = splat(steps[i * kWindowOutputs + o]);
        moved = hn::MulAdd(step, held[o], moved);
        changes[o] = in_register(i == 0 ? hn::Mul(step, input) : hn::MulAdd(step, input, changes[o]));
      }
      store(moved, inputs[i] + at);
    }
    // They are loaded again, so that a word which comes twice gets both changes.
    SHARDVEC_UNROLLED
    for (size_t o = 0; o < kWindowOutputs; ++o) store(hn::Add(load(outputs[o] + at), changes[o]), outputs[o] + at);
    at += kLanes;
  } while (at < width);
}

template <size_t... kIndex>
double update_windows(const Batch& batch, std::index_sequence<kIndex...> /*sizes*/) {
  static constexpr std::array kSizes = {train_window<kIndex + 1>...};
  Logistic logistic(batch.rate, batch.thinning->weight());
  for (const Example& example : batch.examples) {
    decay_centre(batch, example);
    batch.thinning->follow(batch, example);
    const size_t inputs = Context(batch, example).size();
    for (size_t output = 0; output < example.output_count; output += kWindowOutputs) {
      for (size_t done = 0, count = 0; done < inputs; done += count) {
        count = next_part<kWindowInputs>(inputs - done);
        kSizes[count - 1](logistic, batch, example, done, output);
      }
    }
  }
  return logistic.loss();
}

double update_thinned_batch(const Batch& batch) {
  return update_windows(batch, std::make_index_sequence<kWindowInputs>());
}

}  // namespace shardvec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shardvec {

HWY_EXPORT(update_thinned_batch);

double update_thinned(const Batch& batch) { return HWY_DYNAMIC_DISPATCH(update_thinned_batch)(batch); }

}  // namespace shardvec
#endif

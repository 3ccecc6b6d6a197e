// The fused kernel. It works on the rows in place: one sweep along the dimensions for a tile's dot products, and one
// more that moves both sides and prefetches the rows of the tiles to come.
#include "shardvec/kernels/update.hpp"

#include "denormals.hpp"
#include "shardvec/core/matrix.hpp"
#include "targets.hpp"
#include "tiles.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "update.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "lanes-inl.hpp"

#define SHARDVEC_UNROLLED _Pragma("GCC unroll 32")

HWY_BEFORE_NAMESPACE();
namespace shardvec::HWY_NAMESPACE {

// Inputs whose dot products with six outputs fit in the registers at once: 32 of them, or 16.
constexpr size_t kDotInputs = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM ? 4 : 2;
#ifndef LEAD
#define LEAD 12
#endif
#ifndef LOC
#define LOC 3
#endif
constexpr size_t kOutputLead = LEAD;
static_assert(kOutputLead + kTileOutputs <= kOutputPadding);

// Trains tiles whose rows are stored as Input and Output.
template <class Input, class Output>
class TileKernel {
 public:
  HWY_INLINE explicit TileKernel(const Batch& batch)
      : logistic_(batch.rate),
        input_storage_(batch.noise),
        output_storage_(batch.noise + 1),
        width_(round_up(batch.dim, kLanes)) {}

  HWY_INLINE double loss() const { return logistic_.loss(); }

  template <size_t kMostInputs>
  HWY_INLINE void train(const Batch& batch, const Example& example, const TileInputs& inputs) {
    upcoming_input_ = batch.inputs[std::min<size_t>(example.centre + batch.input_lead, batch.inputs.size() - 1)];
    TileOutputs outputs{};
    for (OutputTiles tiles(batch, example); tiles.next(outputs);)
      train_tile<kMostInputs, kTileOutputs>(inputs, outputs);
  }

 private:
  template <size_t kMostInputs, size_t kOutputs>
  HWY_INLINE void train_tile(const TileInputs& inputs, const TileOutputs& outputs) {
    if constexpr (kOutputs > 1) {
      if (HWY_UNLIKELY(outputs.count < kOutputs)) return train_tile<kMostInputs, kOutputs - 1>(inputs, outputs);
    }
    constexpr size_t kGroup = std::min(kMostInputs, kDotInputs);
    for (size_t done = 0; done < inputs.count;) {
      const size_t count = next_part<kGroup>(inputs.count - done);
      find_steps_for<kGroup, kOutputs>(count, &inputs.rows[done], outputs, &steps_[done * kOutputs]);
      done += count;
    }
    move_rows<kOutputs>(inputs, outputs.rows);
  }

  template <size_t kInputs, size_t kOutputs>
  HWY_INLINE void find_steps_for(size_t count, const Row* inputs, const TileOutputs& outputs, float* steps) {
    if constexpr (kInputs > 1) {
      if (count < kInputs) return find_steps_for<kInputs - 1, kOutputs>(count, inputs, outputs, steps);
    }
    find_steps<kInputs, kOutputs>(inputs, outputs, steps);
  }

  template <size_t kInputs, size_t kOutputs>
  HWY_NOINLINE void find_steps(const Row* inputs, const TileOutputs& outputs, float* steps) {
    std::array<FloatVector, kInputs * kOutputs> dots;
    SHARDVEC_UNROLLED
    for (size_t pair = 0; pair < kInputs * kOutputs; ++pair) dots[pair] = splat(0);
    const size_t width = width_;
    size_t at = 0;
    do {
      std::array<FloatVector, kInputs> input;
      SHARDVEC_UNROLLED
      for (size_t i = 0; i < kInputs; ++i) input[i] = Input::load(inputs[i], at);
      SHARDVEC_UNROLLED
      for (size_t o = 0; o < kOutputs; ++o) {
        const FloatVector output = Output::load(outputs.rows[o], at);
        SHARDVEC_UNROLLED
        for (size_t i = 0; i < kInputs; ++i)
          dots[i * kOutputs + o] = hn::MulAdd(input[i], output, dots[i * kOutputs + o]);
      }
      at += kLanes;
    } while (at < width);
    uint32_t labels = 0;
    SHARDVEC_UNROLLED
    for (size_t i = 0; i < kInputs; ++i) labels |= outputs.labels << (i * kOutputs);
    store_steps<0, kInputs * kOutputs>(dots.data(), labels, steps);
  }

  template <size_t kFirst, size_t kCount>
  HWY_INLINE void store_steps(const FloatVector* dots, uint32_t labels, float* steps) {
    const FloatVector sums = lane_sums<kFirst, kCount>(dots);
    hn::StoreU(logistic_.steps(sums, labels >> kFirst, std::min(kLanes, kCount - kFirst)), Floats(), steps + kFirst);
    if constexpr (kFirst + kLanes < kCount) store_steps<kFirst + kLanes, kCount>(dots, labels, steps);
  }

  template <size_t kOutputs>
  HWY_NOINLINE void move_rows(const TileInputs& inputs, const Row* output_rows) {
    // Locals, because a vector store might alias any member.
    Input input_storage = input_storage_;
    Output output_storage = output_storage_;
    const size_t width = width_;
    const size_t input_count = inputs.count;
    std::array<Row, kOutputs> outputs;
    SHARDVEC_UNROLLED
    for (size_t o = 0; o < kOutputs; ++o) outputs[o] = output_rows[o];

    for (size_t at = 0; at < width; at += kLanes) {
      const size_t offset = at * Output::kValueBytes;
      if (kLanes * Output::kValueBytes == kCacheLine || offset % kCacheLine == 0) {
        __builtin_prefetch(upcoming_input_ + offset, 0, LOC);
        SHARDVEC_UNROLLED
        for (size_t o = 0; o < kOutputs; ++o) __builtin_prefetch(output_rows[kOutputLead + o] + offset, 0, LOC);
      }
      input_storage.stir();
      output_storage.stir();
      std::array<FloatVector, kOutputs> output;
      std::array<FloatVector, kOutputs> change;
      SHARDVEC_UNROLLED
      for (size_t o = 0; o < kOutputs; ++o) {
        output[o] = Output::load(outputs[o], at);
        change[o] = splat(0);
      }
      size_t i = 0;
      do {
        const Row row = inputs.rows[i];
        const FloatVector input = Input::load(row, at);
        FloatVector moved = input;
        SHARDVEC_UNROLLED
        for (size_t o = 0; o < kOutputs; ++o) {
          const FloatVector step = splat(steps_[i * kOutputs + o]);
          moved = hn::MulAdd(step, output[o], moved);
          change[o] = hn::MulAdd(step, input, change[o]);
        }
        input_storage.store(moved, row, at);
      } while (++i < input_count);
      // Loaded again, so that a repeated output, or another thread's write, is not overwritten by an old copy.
      SHARDVEC_UNROLLED
      for (size_t o = 0; o < kOutputs; ++o)
        output_storage.store(hn::Add(Output::load(outputs[o], at), change[o]), outputs[o], at);
    }
    input_storage_ = input_storage;
    output_storage_ = output_storage;
  }

  Logistic logistic_;
  Input input_storage_;
  Output output_storage_;
  HWY_ALIGN std::array<float, kTileInputs * kTileOutputs + kLanes> steps_{};
  size_t width_;
  Row upcoming_input_ = nullptr;
};

template <class Storage>
double update_skipgram(const Batch& batch) {
  TileKernel<Storage, Storage> kernel(batch);
  TileInputs inputs{};
  for (const Example& example : batch.examples) {
    for (InputTiles tiles(batch, example); tiles.next(inputs);)
      kernel.template train<kTileInputs>(batch, example, inputs);
  }
  return kernel.loss();
}

template <class Storage>
double update_cbow(const Batch& batch) {
  TileKernel<Fp32Storage, Storage> kernel(batch);
  Storage storage(batch.noise + 2);
  const size_t width = round_up(batch.dim, kLanes);
  const auto mean = reinterpret_cast<Row>(batch.scratch);
  const auto moved = reinterpret_cast<Row>(batch.scratch + width);
  const TileInputs hidden = {{moved}, 1};
  TileInputs inputs{};
  for (const Example& example : batch.examples) {
    const FloatVector share = splat(1 / static_cast<float>(input_count(example)));
    bool first = true;
    for (InputTiles tiles(batch, example); tiles.next(inputs); first = false) {
      for (size_t at = 0; at < width; at += kLanes) {
        FloatVector sum = first ? splat(0) : Fp32Storage::load(mean, at);
        for (size_t i = 0; i < inputs.count; ++i) sum = hn::MulAdd(Storage::load(inputs.rows[i], at), share, sum);
        Fp32Storage::store(sum, mean, at);
        Fp32Storage::store(sum, moved, at);
      }
    }
    kernel.template train<1>(batch, example, hidden);
    for (InputTiles tiles(batch, example); tiles.next(inputs);) {
      for (size_t at = 0; at < width; at += kLanes) {
        const FloatVector change = hn::Sub(Fp32Storage::load(moved, at), Fp32Storage::load(mean, at));
        storage.stir();
        for (size_t i = 0; i < inputs.count; ++i) {
          storage.store(hn::Add(Storage::load(inputs.rows[i], at), change), inputs.rows[i], at);
        }
      }
    }
  }
  return kernel.loss();
}

double update_batch(const Batch& batch) {
  if (batch.precision == Precision::bf16) {
    return batch.average_inputs ? update_cbow<Bf16Storage>(batch) : update_skipgram<Bf16Storage>(batch);
  }
  return batch.average_inputs ? update_cbow<Fp32Storage>(batch) : update_skipgram<Fp32Storage>(batch);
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

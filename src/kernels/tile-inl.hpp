// The three stages of a tile, unrolled for each of its shapes so that everything they reuse stays in registers.
// Highway compiles this once for each instruction set, hence the toggling guard.
#if defined(SHARDVEC_TILE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHARDVEC_TILE_INL
#undef SHARDVEC_TILE_INL
#else
#define SHARDVEC_TILE_INL
#endif

#include "core/matrix.hpp"
#include "lanes-inl.hpp"
#include "processor.hpp"

HWY_BEFORE_NAMESPACE();
namespace shardvec::HWY_NAMESPACE {

constexpr size_t kRegisters = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM ? 32 : 16;
constexpr size_t kTileOutputs = 6;
// A tile's dot products, its inputs and one output must fit in the registers.
constexpr size_t kTileInputs = (kRegisters - 1) / (kTileOutputs + 1);
// About three windows: time enough for a row to arrive from memory.
constexpr size_t kOutputLead = 18;
static_assert(kOutputLead + kTileOutputs <= kOutputPadding);

struct Tile {
  // By input, then output. They are dot products until find_steps has run.
  HWY_ALIGN std::array<float, round_up(kTileInputs* kTileOutputs, kLanes)> steps;
  std::array<Row, kTileInputs> inputs;
  const Row* outputs;
  uint32_t labels;
  // If set, this tile prefetches it, and the outputs kOutputLead further on.
  Row upcoming_input;
  // Floats in a row, up to a whole vector.
  size_t width;
};

// GCC would rather load a vector again for each use, and loads are what these loops have least of.
HWY_INLINE FloatVector in_register(FloatVector value) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
  asm("" : "+v"(value.raw));
#endif
  return value;
}

template <size_t kFirst, size_t kCount>
HWY_INLINE void store_sums(const FloatVector* vectors, float* sums) {
  hn::StoreU(lane_sums<kFirst, kCount>(vectors), Floats(), sums + kFirst);
  if constexpr (kFirst + kLanes < kCount) store_sums<kFirst + kLanes, kCount>(vectors, sums);
}

template <size_t kInputs, size_t kOutputs>
HWY_INLINE void add_dots(const Row* input_rows, const Row* output_rows, size_t at, FloatVector* dots) {
  FloatVector inputs[kInputs];
  SHARDVEC_UNROLLED
  for (size_t i = 0; i < kInputs; ++i) inputs[i] = in_register(load(input_rows[i] + at));
  SHARDVEC_UNROLLED
  for (size_t o = 0; o < kOutputs; ++o) {
    const FloatVector output = in_register(load(output_rows[o] + at));
    SHARDVEC_UNROLLED
    for (size_t i = 0; i < kInputs; ++i) dots[i * kOutputs + o] = hn::MulAdd(inputs[i], output, dots[i * kOutputs + o]);
  }
}

// By input, then output. It writes whole vectors.
template <size_t kInputs, size_t kOutputs>
HWY_INLINE void find_dots(const Row* inputs, const Row* outputs, size_t width, float* sums) {
  FloatVector dots[kInputs * kOutputs];
  SHARDVEC_UNROLLED
  for (size_t pair = 0; pair < kInputs * kOutputs; ++pair) dots[pair] = splat(0);
  size_t at = 0;
  do {
    add_dots<kInputs, kOutputs>(inputs, outputs, at, dots);
    at += kLanes;
  } while (at < width);
  store_sums<0, kInputs * kOutputs>(dots, sums);
}

template <size_t kInputs, size_t kOutputs>
HWY_INLINE void find_steps(Logistic& logistic, Tile& tile) {
  constexpr size_t kPairs = kInputs * kOutputs;
  uint32_t labels = 0;
  SHARDVEC_UNROLLED
  for (size_t i = 0; i < kInputs; ++i) labels |= tile.labels << (i * kOutputs);
  SHARDVEC_UNROLLED
  for (size_t first = 0; first < kPairs; first += kLanes) {
    float* const values = &tile.steps[first];
    hn::Store(logistic.steps(hn::Load(Floats(), values), labels >> first, std::min(kLanes, kPairs - first)), Floats(),
              values);
  }
}

// A tile's addresses as locals, because a vector store might alias anything else.
template <size_t kInputs, size_t kOutputs>
struct TileRows {
  HWY_INLINE explicit TileRows(const Tile& tile)
      : width(tile.width), upcoming_input(tile.upcoming_input), upcoming_outputs(tile.outputs + kOutputLead) {
    SHARDVEC_UNROLLED
    for (size_t i = 0; i < kInputs; ++i) inputs[i] = tile.inputs[i];
    SHARDVEC_UNROLLED
    for (size_t o = 0; o < kOutputs; ++o) outputs[o] = tile.outputs[o];
  }

  HWY_INLINE void prefetch_upcoming(size_t at) const {
    if (upcoming_input == nullptr || (kLanes != kLineFloats && at % kLineFloats != 0)) return;
    prefetch(upcoming_input + at);
    SHARDVEC_UNROLLED
    for (size_t o = 0; o < kOutputs; ++o) prefetch(upcoming_outputs[o] + at);
  }

  // They are loaded again, so that a word which comes twice in the tile gets both changes.
  HWY_INLINE void add_to_inputs(const FloatVector* changes, size_t at) const {
    SHARDVEC_UNROLLED
    for (size_t i = 0; i < kInputs; ++i) store(hn::Add(load(inputs[i] + at), changes[i]), inputs[i] + at);
  }

  size_t width;
  Row upcoming_input;
  const Row* upcoming_outputs;
  std::array<Row, kInputs> inputs;
  std::array<Row, kOutputs> outputs;
};

template <size_t kInputs, size_t kOutputs>
HWY_INLINE void move_rows(const Tile& tile) {
  const TileRows<kInputs, kOutputs> rows(tile);
  // Steps beyond the spare registers are broadcast from memory each time.
  constexpr size_t kHeld = std::min(kInputs * kOutputs, kRegisters - 2 * kInputs - 3);
  FloatVector held[kHeld];
  SHARDVEC_UNROLLED
  for (size_t pair = 0; pair < kHeld; ++pair) held[pair] = splat(tile.steps[pair]);

  size_t at = 0;
  do {
    rows.prefetch_upcoming(at);
    FloatVector inputs[kInputs];
    FloatVector changes[kInputs];
    SHARDVEC_UNROLLED
    for (size_t i = 0; i < kInputs; ++i) inputs[i] = in_register(load(rows.inputs[i] + at));
    SHARDVEC_UNROLLED
    for (size_t o = 0; o < kOutputs; ++o) {
      const FloatVector output = in_register(load(rows.outputs[o] + at));
      FloatVector moved = output;
      SHARDVEC_UNROLLED
      for (size_t i = 0; i < kInputs; ++i) {
        const size_t pair = i * kOutputs + o;
        const FloatVector step = pair < kHeld ? held[pair] : splat(tile.steps[pair]);
        changes[i] = o == 0 ? hn::Mul(step, output) : hn::MulAdd(step, output, changes[i]);
        moved = hn::MulAdd(step, inputs[i], moved);
      }
      store(moved, rows.outputs[o] + at);
    }
    rows.add_to_inputs(changes, at);
    at += kLanes;
  } while (at < rows.width);
}

template <size_t kInputs, size_t kOutputs>
void train_tile(Logistic& logistic, Tile& tile) {
  find_dots<kInputs, kOutputs>(tile.inputs.data(), tile.outputs, tile.width, tile.steps.data());
  find_steps<kInputs, kOutputs>(logistic, tile);
  move_rows<kInputs, kOutputs>(tile);
}

}  // namespace shardvec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

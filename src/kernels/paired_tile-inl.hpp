// A tile's two sweeps with AVX-512's bfloat16 dot product, which does two multiply-adds a lane at the cost of one.
// Only the factors are rounded: rows, and the sums that change them, stay in 32 bits.
// Highway compiles this once for each instruction set, hence the toggling guard.
#if defined(SHARDVEC_PAIRED_TILE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHARDVEC_PAIRED_TILE_INL
#undef SHARDVEC_PAIRED_TILE_INL
#else
#define SHARDVEC_PAIRED_TILE_INL
#endif

#include "tile-inl.hpp"

#if HWY_TARGET == HWY_AVX3
HWY_BEFORE_NAMESPACE();
namespace shardvec::HWY_NAMESPACE {

// Highway 1.0 has no target for these two instructions.
HWY_INLINE FloatVector narrowed(FloatVector low, FloatVector high) {
  FloatVector both;
  asm("vcvtne2ps2bf16 %2, %1, %0" : "=v"(both.raw) : "v"(high.raw), "vm"(low.raw));
  return both;
}

HWY_INLINE FloatVector add_pair_products(FloatVector sum, FloatVector left, FloatVector right) {
  asm("vdpbf16ps %2, %1, %0" : "+v"(sum.raw) : "v"(left.raw), "v"(right.raw));
  return sum;
}

// Each lane holds the top half of `even`'s lane below that of `odd`'s.
HWY_INLINE FloatVector paired(FloatVector even, FloatVector odd) {
  const __m512i top_halves = _mm512_set4_epi32(0x0f0e, 0x0b0a, 0x0706, 0x0302);
  return FloatVector{_mm512_castsi512_ps(_mm512_mask_shuffle_epi8(_mm512_castps_si512(odd.raw), 0x3333333333333333,
                                                                  _mm512_castps_si512(even.raw), top_halves))};
}

template <size_t kInputs, size_t kOutputs>
HWY_INLINE void find_paired_dots(Tile& tile) {
  FloatVector dots[kInputs * kOutputs];
  SHARDVEC_UNROLLED
  for (size_t pair = 0; pair < kInputs * kOutputs; ++pair) dots[pair] = splat(0);
  size_t at = 0;
  for (; at + kLanes < tile.width; at += 2 * kLanes) {
    FloatVector inputs[kInputs];
    SHARDVEC_UNROLLED
    for (size_t i = 0; i < kInputs; ++i)
      inputs[i] = narrowed(load(tile.inputs[i] + at), load(tile.inputs[i] + at + kLanes));
    SHARDVEC_UNROLLED
    for (size_t o = 0; o < kOutputs; ++o) {
      const FloatVector output = narrowed(load(tile.outputs[o] + at), load(tile.outputs[o] + at + kLanes));
      SHARDVEC_UNROLLED
      for (size_t i = 0; i < kInputs; ++i)
        dots[i * kOutputs + o] = add_pair_products(dots[i * kOutputs + o], inputs[i], output);
    }
  }
  if (at < tile.width) add_dots<kInputs, kOutputs>(tile.inputs.data(), tile.outputs, at, dots);
  store_sums<0, kInputs * kOutputs>(dots, tile.steps.data());
}

// For each of kRows rows, its steps towards the kOthers rows of the other side, two to a word. A place past the last
// takes the vector's last value, which is zero.
template <size_t kRows, size_t kOthers, size_t kRowStride, size_t kOtherStride>
HWY_INLINE void pair_steps(FloatVector steps, float* words) {
  HWY_ALIGN static constexpr auto kPlaces = [] {
    std::array<uint16_t, 2 * kLanes> places{};
    for (size_t at = 0, padded = round_up(kOthers, 2); at < kRows * padded; ++at)
      places[at] = at % padded < kOthers ? at / padded * kRowStride + at % padded * kOtherStride : 2 * kLanes - 1;
    return places;
  }();
  const __m512i ended = _mm512_maskz_mov_epi16(0x7fffffff, _mm512_castps_si512(steps.raw));
  _mm512_store_si512(words, _mm512_permutexvar_epi16(_mm512_load_si512(kPlaces.data()), ended));
}

template <size_t kInputs, size_t kOutputs>
HWY_INLINE void move_paired_rows(const Tile& tile) {
  constexpr size_t kInputPairs = divide_up(kInputs, 2);
  constexpr size_t kOutputPairs = divide_up(kOutputs, 2);
  constexpr size_t kOfInputs = kInputs * kOutputPairs;
  constexpr size_t kSteps = kOfInputs + kOutputs * kInputPairs;
  HWY_ALIGN std::array<float, 2 * kLanes> steps;
  const FloatVector narrow = narrowed(load(tile.steps.data()), load(tile.steps.data() + kLanes));
  pair_steps<kInputs, kOutputs, kOutputs, 1>(narrow, steps.data());
  pair_steps<kOutputs, kInputs, 1, kOutputs>(narrow, steps.data() + kLanes);
  const auto stored = [&](size_t index)
                          HWY_ATTR { return splat(steps[index < kOfInputs ? index : index - kOfInputs + kLanes]); };
  constexpr size_t kHeld = std::min(kSteps, kRegisters - kInputs - kInputPairs - 5);
  FloatVector held[kHeld];
  SHARDVEC_UNROLLED
  for (size_t index = 0; index < kHeld; ++index) held[index] = stored(index);
  const auto step = [&](size_t index) HWY_ATTR { return index < kHeld ? held[index] : stored(index); };

  const TileRows<kInputs, kOutputs> rows(tile);
  size_t at = 0;
  do {
    rows.prefetch_upcoming(at);
    const auto pair_at = [&](const auto& side, size_t pair) HWY_ATTR {
      const FloatVector even = load(side[2 * pair] + at);
      return paired(even, 2 * pair + 1 < side.size() ? load(side[2 * pair + 1] + at) : even);
    };
    FloatVector inputs[kInputPairs];
    FloatVector changes[kInputs];
    SHARDVEC_UNROLLED
    for (size_t pair = 0; pair < kInputPairs; ++pair) inputs[pair] = pair_at(rows.inputs, pair);
    SHARDVEC_UNROLLED
    for (size_t pair = 0; pair < kOutputPairs; ++pair) {
      const FloatVector outputs = pair_at(rows.outputs, pair);
      SHARDVEC_UNROLLED
      for (size_t i = 0; i < kInputs; ++i)
        changes[i] = add_pair_products(pair == 0 ? splat(0) : changes[i], step(i * kOutputPairs + pair), outputs);
      SHARDVEC_UNROLLED
      for (size_t o = 2 * pair; o < std::min(2 * pair + 2, kOutputs); ++o) {
        FloatVector moved = load(rows.outputs[o] + at);
        SHARDVEC_UNROLLED
        for (size_t i = 0; i < kInputPairs; ++i)
          moved = add_pair_products(moved, step(kOfInputs + o * kInputPairs + i), inputs[i]);
        store(moved, rows.outputs[o] + at);
      }
    }
    rows.add_to_inputs(changes, at);
    at += kLanes;
  } while (at < rows.width);
}

// One input has no partner, and its sweeps wait for loads and stores anyway.
template <size_t kInputs, size_t kOutputs>
void train_paired_tile(Logistic& logistic, Tile& tile) {
  if constexpr (kInputs == 1) {
    train_tile<1, kOutputs>(logistic, tile);
  } else {
    find_paired_dots<kInputs, kOutputs>(tile);
    find_steps<kInputs, kOutputs>(logistic, tile);
    move_paired_rows<kInputs, kOutputs>(tile);
  }
}

}  // namespace shardvec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif

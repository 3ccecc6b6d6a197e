// CBOW's two sweeps over an example's inputs: into their mean, and the mean's change back to them.
// Highway compiles this once for each instruction set, hence the toggling guard.
#if defined(SHARDVEC_CONTEXT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHARDVEC_CONTEXT_INL
#undef SHARDVEC_CONTEXT_INL
#else
#define SHARDVEC_CONTEXT_INL
#endif

#include "lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shardvec::HWY_NAMESPACE {

// An example's inputs, and their position weights, a few at a time, so that their addresses stay in registers.
constexpr size_t kContextRows = 5;

struct ContextPart {
  std::array<Row, kContextRows> rows;
  const Row* weights;
  size_t width;
  // The mean, and then what the outputs have made of it.
  float* mean;
  float* moved;
};

template <bool kWeighs, size_t kRows>
void add_to_mean(const ContextPart& given, bool is_first, float share) {
  // A local, because a vector store might alias anything else.
  const ContextPart part = given;
  std::array<Row, kRows> weights{};
  if constexpr (kWeighs) std::copy_n(part.weights, kRows, weights.begin());
  for (size_t at = 0; at < part.width; at += kLanes) {
    FloatVector sum = is_first ? splat(0) : load(part.mean + at);
    SHARDVEC_UNROLLED
    for (size_t i = 0; i < kRows; ++i)
      sum = kWeighs ? hn::MulAdd(load(part.rows[i] + at), load(weights[i] + at), sum)
                    : hn::Add(sum, load(part.rows[i] + at));
    sum = hn::Mul(sum, splat(share));
    store(sum, part.mean + at);
    store(sum, part.moved + at);
  }
}

template <bool kWeighs, size_t kRows>
void spread_change(const ContextPart& given) {
  const ContextPart part = given;
  std::array<Row, kRows> weights{};
  if constexpr (kWeighs) std::copy_n(part.weights, kRows, weights.begin());
  for (size_t at = 0; at < part.width; at += kLanes) {
    const FloatVector change = hn::Sub(load(part.moved + at), load(part.mean + at));
    const FloatVector slower = hn::Mul(change, splat(kPositionRate));
    SHARDVEC_UNROLLED
    for (size_t i = 0; i < kRows; ++i) {
      const FloatVector input = load(part.rows[i] + at);
      if constexpr (kWeighs) {
        const FloatVector weight = load(weights[i] + at);
        store(hn::MulAdd(change, weight, input), part.rows[i] + at);
        store(hn::MulAdd(slower, input, weight), weights[i] + at);
      } else {
        store(hn::Add(input, change), part.rows[i] + at);
      }
    }
  }
}

}  // namespace shardvec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

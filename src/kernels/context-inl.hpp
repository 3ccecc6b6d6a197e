// An example's inputs, and CBOW's sweeps over them: into their mean, and the mean's change back to them.
// Highway compiles this once for each instruction set, hence the toggling guard.
#if defined(SHARDVEC_CONTEXT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHARDVEC_CONTEXT_INL
#undef SHARDVEC_CONTEXT_INL
#else
#define SHARDVEC_CONTEXT_INL
#endif

#include "tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shardvec::HWY_NAMESPACE {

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

// The next of the fewest near-equal parts: a full tile and a sliver would waste more than two halves.
template <size_t kLargest, size_t kMultiple = 1>
HWY_INLINE size_t next_part(size_t left) {
  return std::min(left > kLargest ? round_up((left + 1) / 2, kMultiple) : left, kLargest);
}

HWY_INLINE void decay_centre(const Batch& batch, const Example& example) {
  if (batch.decays.empty()) return;
  const FloatVector kept = splat(std::max(1 - batch.rate * batch.decays[example.centre], 0.0F));
  for (const Row row : {batch.inputs[example.centre], batch.outputs[example.first_output]}) {
    for (size_t at = 0, dim = batch.dim; at < dim; at += kLanes) store(hn::Mul(load(row + at), kept), row + at);
  }
}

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

// The usual example, with one full tile of outputs, takes two sweeps in place of four or more. The inputs' loads and
// stores then overlap the wait for the outputs.
constexpr size_t kFusedRows = 10;

template <size_t kRows>
void train_fused(Logistic& logistic, Tile& tile, const Context& context) {
  const TileRows<1, kTileOutputs> rows(tile);
  const Row mean = rows.inputs[0];
  std::array<Row, kRows> inputs;
  SHARDVEC_UNROLLED
  for (size_t i = 0; i < kRows; ++i) inputs[i] = context[i];
  FloatVector dots[kTileOutputs];
  SHARDVEC_UNROLLED
  for (FloatVector& dot : dots) dot = splat(0);
  for (size_t at = 0; at < rows.width; at += kLanes) {
    FloatVector sum = load(inputs[0] + at);
    SHARDVEC_UNROLLED
    for (size_t i = 1; i < kRows; ++i) sum = hn::Add(sum, load(inputs[i] + at));
    sum = hn::Mul(sum, splat(1.0F / kRows));
    store(sum, mean + at);
    SHARDVEC_UNROLLED
    for (size_t o = 0; o < kTileOutputs; ++o) dots[o] = hn::MulAdd(sum, load(rows.outputs[o] + at), dots[o]);
  }
  store_sums<0, kTileOutputs>(dots, tile.steps.data());
  find_steps<1, kTileOutputs>(logistic, tile);

  FloatVector steps[kTileOutputs];
  SHARDVEC_UNROLLED
  for (size_t o = 0; o < kTileOutputs; ++o) steps[o] = splat(tile.steps[o]);
  for (size_t at = 0; at < rows.width; at += kLanes) {
    rows.prefetch_upcoming(at);
    const FloatVector input = load(mean + at);
    FloatVector change = splat(0);
    SHARDVEC_UNROLLED
    for (size_t o = 0; o < kTileOutputs; ++o) {
      const FloatVector output = in_register(load(rows.outputs[o] + at));
      change = hn::MulAdd(steps[o], output, change);
      store(hn::MulAdd(steps[o], input, output), rows.outputs[o] + at);
    }
    SHARDVEC_UNROLLED
    for (size_t i = 0; i < kRows; ++i) store(hn::Add(load(inputs[i] + at), change), inputs[i] + at);
  }
}

}  // namespace shardvec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

#include "exchange/replica_merge.hpp"

#include <algorithm>

#include "exchange/transport.hpp"
#include "support/testing.hpp"

namespace shardvec::test {
namespace {

constexpr unsigned kRanks = 3;
constexpr size_t kRows = 100;
constexpr size_t kDim = 5;

struct Replica {
  Model model = {{Table(kRows, kDim), Table(2 * kRows, kDim)}, kRows};
  uint64_t bytes_sent = 0;
};

// Calls work(rank, merge, nudge) on every rank, where nudge(side, row, dimension) stands for training.
template <class Work>
std::array<Replica, kRanks> run_ranks(Work work) {
  std::array<Replica, kRanks> replicas;
  run_ranks_as_threads(kRanks, [&](Transport& transport) {
    const unsigned rank = transport.rank();
    ReplicaMerge merge(replicas[rank].model, transport, 1, 8);
    work(rank, merge, [&](Side side, uint32_t row, size_t dimension) {
      replicas[rank].model[side].row(row)[dimension] += 1;
      merge.note_touched(side, {&row, 1});
    });
    replicas[rank].bytes_sent = transport.bytes_sent();
  });
  return replicas;
}

}  // namespace

TEST_CASE("no rank's training is lost or counted twice, whenever it falls in an exchange") {
  const int advances = GENERATE(1, 2, 7, 70);
  const auto replicas = run_ranks([&](unsigned rank, ReplicaMerge& merge, auto nudge) {
    for (int advance = 0; advance < advances; ++advance) {
      for (uint32_t row = 0; row < kRows; ++row) {
        nudge(kInputSide, row, rank);
        if (row % kRanks == rank) nudge(kOutputSide, 2 * row + 1, 4);
      }
      merge.advance();
    }
    merge.settle();
  });
  for (const Replica& replica : replicas) {
    for (size_t row = 0; row < kRows; ++row) {
      const float* values = replica.model[kInputSide].row(row);
      for (unsigned rank = 0; rank < kRanks; ++rank) CHECK(values[rank] == Approx(advances).epsilon(0.01));
      CHECK(replica.model[kOutputSide].row(2 * row + 1)[4] == Approx(advances).epsilon(0.01));
      CHECK(std::equal(values, values + kDim, replicas[0].model[kInputSide].row(row)));
    }
  }
}

TEST_CASE("every row comes due in time, and changes that agree count one and a half times") {
  const auto replicas = run_ranks([](unsigned rank, ReplicaMerge& merge, auto nudge) {
    for (uint32_t row = 0; row < kRows && rank > 0; ++row) nudge(kInputSide, row, 0);
    // The last tier has 16 slices. No final merge follows, and the exchange left in flight carries nothing.
    for (int advance = 0; advance <= 2 * 16; ++advance) merge.advance();
  });
  for (size_t row = 0; row < kRows; ++row)
    CHECK(replicas[0].model[kInputSide].row(row)[0] == Approx(1.5).epsilon(0.01));
}

TEST_CASE("only touched rows travel") {
  const auto bytes_with = [](uint32_t rows) {
    uint64_t bytes = 0;
    const auto replicas = run_ranks([&](unsigned rank, ReplicaMerge& merge, auto nudge) {
      if (rank == 0 && rows > 0) nudge(kInputSide, 1, 0);
      merge.settle();
    });
    for (const Replica& replica : replicas) bytes += replica.bytes_sent;
    return bytes;
  };
  // To its owner, and from there to both other ranks.
  const size_t stride = Matrix::stride_for(kDim);
  CHECK(bytes_with(1) - bytes_with(0) == wire_bytes(Width::wide, stride) + 2 * wire_bytes(Width::narrow, stride));
}

}  // namespace shardvec::test

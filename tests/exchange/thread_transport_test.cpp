#include "exchange/transport.hpp"

#include <array>

#include "core/error.hpp"
#include "support/testing.hpp"

namespace shardvec::test {

TEST_CASE("threads as ranks get each other's messages and sums, round after round") {
  constexpr unsigned kThreads = 5;
  std::array<unsigned, kThreads> faults{};
  run_ranks_as_threads(kThreads, [&](Transport& transport) {
    const auto message = [](int round, unsigned from, unsigned to) {
      return fmt::format("{:3} {} {}", round, from, to);
    };
    const size_t bytes = message(0, 0, 0).size();
    transport.reserve(bytes);
    for (int round = 0; round < 200; ++round) {
      for (unsigned to = 0; to < kThreads; ++to) message(round, transport.rank(), to).copy(transport.outbox(to), bytes);
      double sum = round + transport.rank();
      transport.start_sum({&sum, 1});
      transport.start(std::vector(kThreads, bytes));
      transport.finish();
      transport.finish_sum();
      faults[transport.rank()] += sum == 5 * round + 10 ? 0 : 1;
      for (unsigned from = 0; from < kThreads; ++from) {
        if (from != transport.rank() &&
            std::string_view(transport.inbox(from), bytes) != message(round, from, transport.rank()))
          ++faults[transport.rank()];
      }
    }
  });
  CHECK(faults == std::array<unsigned, kThreads>{});
}

TEST_CASE("a rank that fails ends the others' waiting, and its error comes out") {
  const unsigned failing = GENERATE(0U, 2U);
  const auto work = [&](Transport& transport) {
    if (transport.rank() == failing) fail("out of luck");
    transport.any(false);
  };
  CHECK_THROWS_WITH(run_ranks_as_threads(3, work), says("out of luck"));
}

}  // namespace shardvec::test

#include "core/parallel.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/random.hpp"
#include "support/testing.hpp"

namespace shardvec::test {

TEST_CASE("each item of a phase is done once, after the whole of the phase before") {
  constexpr uint32_t kMostItems = 9;
  const unsigned threads = GENERATE(1U, 2U, 16U);
  Random random(threads);
  std::vector<int> done;
  int phases = 0;
  int faults = 0;
  const auto next = [&] {
    faults += std::ranges::all_of(done, [&](int sum) { return sum == phases; }) ? 0 : 1;
    done.assign(++phases > 2000 ? 0 : 1 + random.below(kMostItems), 0);
    return done.size();
  };
  run_phases(threads, kMostItems, next, [&](size_t item) { done.at(item) += phases; });
  CHECK(phases == 2001);
  CHECK(faults == 0);
}

TEST_CASE("an item that fails ends the phases, and its error comes out") {
  const auto work = [](size_t item) {
    if (item == 2) fail("out of luck");
  };
  CHECK_THROWS_WITH(run_phases(
                        3, 4, [] { return size_t{4}; }, work),
                    says("out of luck"));
}

}  // namespace shardvec::test

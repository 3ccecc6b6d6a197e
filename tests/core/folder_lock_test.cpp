#include "files/folder_lock.hpp"

#include "files/atomic_file.hpp"
#include "support/testing.hpp"

namespace shardvec::test {

// A second `lock` file stands for another node's own table of locks.
TEST_CASE("a folder has one holder, even when flock would let in another") {
  const TempFolder folder;
  const Path state = folder / "";
  {
    const FolderLock first(state, {});
    CHECK_FALSE(FolderLock(state, {}).is_held());
    remove(folder / "lock");
    CHECK_FALSE(FolderLock(state, {}).is_held());
    CHECK(first.is_held());
  }
  CHECK(names_in(state) == std::vector<std::string>{"lock"});
  CHECK(FolderLock(state, {}).is_held());
}

TEST_CASE("a holder learns that it has lost its folder, and leaves the new one alone") {
  const TempFolder folder;
  const Path state = folder / "";
  std::optional<FolderLock> first(std::in_place, state, Hooks{});
  remove(folder / "lock");
  remove_all(folder / "lock.held");
  const FolderLock second(state, {});
  CHECK_THROWS_WITH(first->require_held(), says("took this folder over"));
  CHECK_THROWS_WITH(write_whole_file(folder / "state", "stale"), says("took this folder over"));
  first.reset();
  CHECK(second.is_held());
}

}  // namespace shardvec::test

// Whatever the reader accepts must have a row for each word.
#include <cstdlib>

#include "fuzz/resealed.hpp"
#include "model/checkpoint.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace shardvec;
  test::try_both(data, size, [](const Path& path) {
    const Checkpoint checkpoint(path);
    checkpoint.verify();
    const uint32_t words = checkpoint.words().size();
    Model model = checkpoint.load(kSides);
    if (model.take_context().rows() != words || model.take_vectors().rows() != words) std::abort();
    if (checkpoint.load_sum().rows() % words != 0) std::abort();
    checkpoint.require_identity(identity_of({}));
  });
  return 0;
}

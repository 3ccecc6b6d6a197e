// Whatever the reader accepts must name only words that it has, and as many tokens as it claims.
#include <cstdlib>

#include "corpus/records.hpp"
#include "fuzz/resealed.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace shardvec;
  test::try_both(data, size, [](const Path& path) {
    const Pack pack(path);
    const Vocabulary words = pack.vocabulary();
    BlockReader reader(pack, IoMode::read);
    uint64_t tokens = 0;
    for (size_t block = 0; block < pack.blocks().size(); ++block) {
      for (const Symbol symbol : reader.read(block)) {
        if (symbol < kFirstWord) continue;
        if (symbol - kFirstWord >= words.size() || words.word(symbol - kFirstWord).empty()) std::abort();
        ++tokens;
      }
    }
    if (tokens != pack.totals().tokens) std::abort();
    uint64_t documents = 0;
    for (RecordReader record(pack); record.next_document();) ++documents;
    if (documents != pack.totals().documents) std::abort();
  });
  return 0;
}

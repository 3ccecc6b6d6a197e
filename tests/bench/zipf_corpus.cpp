// Writes seeded sentences of 5 to 35 words, whose frequencies follow Zipf's law, to standard output.
// Usage: zipf_corpus SENTENCES DISTINCT_WORDS [SEED [COUNTS_FILE]]
// COUNTS_FILE gets a `word count` line for each word written, in no particular order.
#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <vector>

#include "core/error.hpp"
#include "core/matrix.hpp"
#include "core/random.hpp"
#include "files/atomic_file.hpp"

namespace {

using namespace shardvec;

constexpr size_t kWordRoom = 16;

// Draws rank r with probability near 1/r: a quantile of that law, then a uniform place within it.
class Ranks {
 public:
  explicit Ranks(uint32_t distinct) {
    for (size_t step = 0; step <= kSteps; ++step) {
      bounds_[step] = std::pow(distinct + 1.0, static_cast<double>(step) / kSteps) - 1;
    }
  }

  uint32_t draw(uint64_t bits) const {
    const size_t step = bits % kSteps;
    const double within = static_cast<double>(bits >> 32) * 0x1p-32;
    return static_cast<uint32_t>(bounds_[step] + within * (bounds_[step + 1] - bounds_[step]));
  }

 private:
  static constexpr size_t kSteps = 1024;
  std::array<double, kSteps + 1> bounds_{};
};

// Up to two letters from a to j, then the rank in base 16 with the letters k to z, then perhaps an ending that starts
// with a letter from a to j. So each rank has its own word, and rarer words are longer.
size_t spell(uint32_t rank, char* out) {
  const uint64_t hash = mix_bits(rank + 1);
  const auto digits = static_cast<size_t>(35 - std::countl_zero(rank | 1)) / 4;
  uint64_t nibbles = rank;
  nibbles = (nibbles | nibbles << 16) & 0x0000ffff0000ffff;
  nibbles = (nibbles | nibbles << 8) & 0x00ff00ff00ff00ff;
  nibbles = ((nibbles | nibbles << 4) & 0x0f0f0f0f0f0f0f0f) + 0x0101010101010101 * 'k';
  const uint64_t filler = (hash & 0x0707070707070707) + 0x0101010101010101 * 'a';
  const size_t before = 1 + (hash >> 63);
  std::memcpy(out, &filler, 2);
  std::memcpy(out + before, &nibbles, sizeof nibbles);
  std::memcpy(out + before + digits, reinterpret_cast<const char*>(&filler) + 2, 6);
  return before + digits +
         scale_bits(static_cast<uint32_t>(hash >> 24), static_cast<uint32_t>(std::min<size_t>(digits + 1, 7)));
}

void write_counts(const AtomicFile& file, std::span<const uint64_t> counts) {
  std::string lines;
  std::array<char, kWordRoom> word{};
  for (uint32_t rank = 0; rank < counts.size(); ++rank) {
    if (counts[rank] > 0)
      lines += fmt::format("{} {}\n", std::string_view(word.data(), spell(rank, word.data())), counts[rank]);
    if (lines.size() > 1 << 20) file.write(std::exchange(lines, {}));
  }
  file.write(lines);
}

void generate(uint64_t sentences, uint32_t distinct, uint64_t seed, const char* counts_path) {
  constexpr uint64_t kBatch = 2000;
  constexpr uint32_t kShortest = 5;
  constexpr uint32_t kLongest = 35;
  AtomicFile output("-");
  const PageBuffer count_memory((distinct + size_t{1}) * sizeof(uint64_t));
  const std::span counts(reinterpret_cast<uint64_t*>(count_memory.data()), distinct + size_t{1});
  const Ranks ranks(distinct);
  Random random(seed);
  std::vector<char> text(kBatch * kLongest * (kWordRoom + 1));
  std::vector<uint32_t> drawn(kBatch * kLongest);
  for (uint64_t done = 0; done < sentences; done += kBatch) {
    char* end = text.data();
    size_t tokens = 0;
    for (uint64_t sentence = done; sentence < std::min(done + kBatch, sentences); ++sentence) {
      for (uint32_t left = kShortest + random.below(kLongest - kShortest + 1); left > 0; --left) {
        end += spell(drawn[tokens++] = ranks.draw(random.next()), end);
        *end++ = ' ';
      }
      end[-1] = '\n';
    }
    for (size_t token = 0; counts_path != nullptr && token < tokens; ++token) ++counts[drawn[token]];
    output.write({text.data(), end});
  }
  output.commit();
  if (counts_path == nullptr) return;
  AtomicFile counts_file(counts_path);
  write_counts(counts_file, counts);
  counts_file.commit();
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc < 3 || argc > 5) fail("usage: zipf_corpus SENTENCES DISTINCT_WORDS [SEED [COUNTS_FILE]]");
    generate(std::stoull(argv[1]), static_cast<uint32_t>(std::stoul(argv[2])), argc > 3 ? std::stoull(argv[3]) : 1,
             argc > 4 ? argv[4] : nullptr);
    return 0;
  } catch (const std::exception& error) {
    static_cast<void>(std::fputs(fmt::format("{}\n", error.what()).c_str(), stderr));
    return 1;
  }
}

#include "corpus_tools/pack_run.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/error.hpp"
#include "core/text.hpp"

namespace shardvec {
namespace {

constexpr uint64_t kMiB = 1 << 20;
constexpr uint64_t kLeastMemory = kMiB;
// The program with its libraries, and each thread's buffers.
constexpr uint64_t kFixedBytes = 20 * kMiB;
constexpr uint64_t kThreadBytes = 16 * kMiB;
// Offsets into the table's letters are 32 bits, and each thread needs slack among them.
constexpr uint64_t kMostThreads = 512;

}  // namespace

Path temp_dir_of(const PackSettings& settings) {
  if (!settings.temp_dir.empty()) return settings.temp_dir;
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

Resources::Resources(const PackSettings& settings) : temp_dir(temp_dir_of(settings)) {
  const uint64_t memory = settings.memory_bytes;
  if (memory < kLeastMemory) {
    fail<UsageError>("⟦memory⟧ is {}, which is too little; give a size with its unit, such as 2G",
                     format_bytes(memory));
  }
  const uint64_t affordable = std::clamp<uint64_t>(memory / 3 / kThreadBytes, 1, kMostThreads);
  threads = static_cast<unsigned>(std::clamp<uint64_t>(settings.threads, 1, affordable));
  const uint64_t spare = memory - std::min(kFixedBytes + threads * kThreadBytes, memory / 4 * 3);
  scratch_bytes = std::min(spare / 8, 128 * kMiB);
  table_bytes = spare / 4 * 3;
  decoder_bytes = spare - scratch_bytes - table_bytes;
}

PackAccount PackRun::finish() {
  account.notes = notes.list();
  account.seconds = stopwatch.seconds();
  return account;
}

std::string name_inputs(std::span<const std::string> inputs) {
  const std::string first = inputs.empty() ? "no input" : input_name(inputs[0]);
  return inputs.size() > 1 ? fmt::format("{} and {} more", first, inputs.size() - 1) : first;
}

}  // namespace shardvec

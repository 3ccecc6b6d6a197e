// Which compiled variant of the kernels runs. By default it is the best that the processor supports.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace shardvec {

// Best first, from "avx512-bf16", "avx512", "avx2", "sse4", "neon" and "portable".
std::vector<std::string> available_instruction_sets();
std::string current_instruction_set();
bool uses_bfloat16();
// For the whole process; no name means the best. Change it only while no kernel is running.
void use_instruction_set(std::string_view name);

// Uses one while it lives. Holders on any threads must agree, and one that does not is refused.
class HeldInstructionSet {
 public:
  explicit HeldInstructionSet(std::string_view name);
  HeldInstructionSet(const HeldInstructionSet&) = delete;
  HeldInstructionSet& operator=(const HeldInstructionSet&) = delete;
  ~HeldInstructionSet();
};

// A core's arithmetic limit, to measure the kernels against.
// Runs multiply-adds in registers, with nothing to wait for, and returns how many operations that was.
double run_multiply_adds(uint64_t rounds);

}  // namespace shardvec

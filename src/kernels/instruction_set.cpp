#include "kernels/instruction_set.hpp"

#include "targets.hpp"

#include <fmt/ranges.h>
#include <hwy/targets.h>

#include "core/error.hpp"

namespace shardvec {
namespace {

std::string name_of(int64_t target) {
  switch (target) {
    case HWY_AVX3:
      return "avx512";
    case HWY_AVX2:
      return "avx2";
    case HWY_SSE4:
      return "sse4";
    case HWY_NEON:
      return "neon";
    default:
      return "portable";
  }
}

const std::vector<int64_t>& available_targets() {
  static const std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

int64_t chosen_target = 0;

}  // namespace

const std::vector<std::string>& available_instruction_sets() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> found;
    for (const int64_t target : available_targets()) found.push_back(name_of(target));
    return found;
  }();
  return names;
}

std::string current_instruction_set() {
  return name_of(chosen_target != 0 ? chosen_target : available_targets().front());
}

void use_instruction_set(std::string_view name) {
  for (const int64_t target : available_targets()) {
    if (name_of(target) != name) continue;
    chosen_target = target;
    hwy::GetChosenTarget().Update(target);
    return;
  }
  fail<UsageError>("this processor cannot run '{}'; it offers {}", name, fmt::join(available_instruction_sets(), ", "));
}

}  // namespace shardvec

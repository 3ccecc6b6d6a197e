#include "kernels/instruction_set.hpp"

#include "targets.hpp"

#include <fmt/ranges.h>
#include <hwy/targets.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "core/error.hpp"

namespace shardvec {
namespace {

std::string name_of(int64_t target) {
  const std::map<int64_t, std::string> names = {
      {HWY_AVX3, "avx512"}, {HWY_AVX2, "avx2"}, {HWY_SSE4, "sse4"}, {HWY_NEON, "neon"}};
  return names.contains(target) ? names.at(target) : "portable";
}

struct Variant {
  std::string name;
  int64_t target;
  bool has_bfloat16 = false;
};

// Intel's processors take longer over one bfloat16 dot product than over the two multiply-adds that it replaces.
const std::vector<Variant>& variants() {
  static const std::vector<Variant> all = [] {
    std::vector<Variant> found;
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) found.push_back({name_of(target), target});
#if defined(__x86_64__)
    if (found.front().target == HWY_AVX3 && __builtin_cpu_supports("avx512bf16"))
      found.insert(found.begin() + (__builtin_cpu_is("amd") ? 0 : 1), {"avx512-bf16", HWY_AVX3, true});
#endif
    return found;
  }();
  return all;
}

std::atomic<size_t> chosen = 0;
std::mutex holders_mutex;
size_t holders = 0;

}  // namespace

std::vector<std::string> available_instruction_sets() {
  std::vector<std::string> names;
  for (const Variant& variant : variants()) names.push_back(variant.name);
  return names;
}

std::string current_instruction_set() { return variants()[chosen].name; }

bool uses_bfloat16() { return variants()[chosen].has_bfloat16; }

void use_instruction_set(std::string_view name) {
  const auto found = name.empty() ? variants().begin() : std::ranges::find(variants(), name, &Variant::name);
  if (found == variants().end())
    fail<UsageError>("this processor cannot run '{}'; it offers {}", name,
                     fmt::join(available_instruction_sets(), ", "));
  if (found->name == current_instruction_set()) return;
  chosen = static_cast<size_t>(found - variants().begin());
  hwy::GetChosenTarget().Update(found->target);
}

HeldInstructionSet::HeldInstructionSet(std::string_view name) {
  const std::lock_guard lock(holders_mutex);
  const std::string_view wanted = name.empty() ? variants().front().name : name;
  if (holders > 0 && wanted != current_instruction_set())
    fail<UsageError>(
        "another call is training with {}, and this one would use {}; give both one ⟦instruction-set⟧, or "
        "run them in turn",
        current_instruction_set(), wanted);
  use_instruction_set(name);
  ++holders;
}

HeldInstructionSet::~HeldInstructionSet() {
  const std::lock_guard lock(holders_mutex);
  if (--holders == 0) use_instruction_set("");
}

}  // namespace shardvec

#include "files/partial_files.hpp"

#include <unistd.h>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "files/guard.hpp"

namespace shardvec {
namespace {

constexpr std::string_view kPartialEnding = ".partial";
constexpr size_t kPartialSuffixBytes = Claim::kTagBytes + kPartialEnding.size();
constexpr size_t kLongestStem = 80;
// How long a heartbeat must have been still. An empty file costs nothing, and its job may only be suspended.
constexpr double kAbandonedSeconds = 15 * 60;
constexpr double kEmptyAbandonedSeconds = 7 * 24 * 3600;

std::string partial_start(const Path& target) {
  const std::string name = target.filename();
  if (name.size() <= kLongestStem) return name + '.';
  size_t kept = kLongestStem - 16;
  while (kept > 0 && (static_cast<uint8_t>(name[kept]) & 0xC0) == 0x80) --kept;  // whole UTF-8 letters
  return fmt::format("{}~{:016x}.", name.substr(0, kept), checksum(name));
}

std::string_view tag_in(std::string_view name) {
  return name.substr(name.size() - kPartialSuffixBytes, Claim::kTagBytes);
}

std::vector<Path> partials_of(const Path& target) {
  const std::string start = partial_start(target);
  std::vector<Path> paths;
  for (const std::string& name : names_in(target.parent_path() / ".", start)) {
    const Path path = target.parent_path() / name;
    if (name.size() == start.size() + kPartialSuffixBytes && is_partial_name(name) && !is_spared(path))
      paths.push_back(path);
  }
  return paths;
}

}  // namespace

Path new_partial_path(const Path& target) {
  return target.parent_path() / fmt::format("{}{}{}", partial_start(target), Claim::new_tag(), kPartialEnding);
}

bool is_partial_name(std::string_view name) {
  return name.size() > kPartialSuffixBytes && name.ends_with(kPartialEnding) && Claim::is_tag(tag_in(name));
}

bool clear_rival_partials(const Path& target, const Claim& own) {
  const std::string_view own_tag = tag_in(own.path());
  for (const Path& path : partials_of(target)) {
    const std::string_view tag = tag_in(path.native());
    if (tag == own_tag) continue;
    std::optional<Claim::Sighting> seen = Claim::look_at(path, tag);
    // Two that start together see each other. The one with the lower tag gives the other time to withdraw.
    for (int tries = 0; seen && seen->maker == Claim::Maker::alive; ++tries) {
      if (tag < own_tag || tries == 50) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      seen = Claim::look_at(path, tag);
    }
    if (seen && (seen->maker == Claim::Maker::dead ||
                 own.made() - seen->touched > (seen->is_empty ? kEmptyAbandonedSeconds : kAbandonedSeconds))) {
      ::unlink(path.c_str());
    }
  }
  return false;
}

void clear_all_partials(const Path& target) {
  for (const Path& path : partials_of(target)) ::unlink(path.c_str());
}

}  // namespace shardvec

// Quantities as people write and read them, and near-miss spelling.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace shardvec {

std::string format_bytes(uint64_t bytes);    // "1.5 GiB"
std::string format_count(uint64_t count);    // "1,234,567"
std::string format_seconds(double seconds);  // "4.2s", "3m05s", "2h10m"

// "512M", "2G", "1.5GiB"; powers of 1024.
std::optional<uint64_t> parse_bytes(std::string_view text);
// "90s", "45m", "1.5h", "2d", or Slurm's "MM:SS", "HH:MM:SS", "D-HH", "D-HH:MM" and "D-HH:MM:SS".
// Not a bare number, which is minutes to Slurm and seconds to most other programs.
std::optional<double> parse_seconds(std::string_view text);

// Insertions, deletions, substitutions and swaps of neighbours, in bytes.
size_t edit_distance(std::string_view left, std::string_view right);
// The first of the closest candidates, if any is close enough to be what was meant.
std::optional<std::string> nearest_spelling(std::string_view typed, std::span<const std::string> candidates);

}  // namespace shardvec

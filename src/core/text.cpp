#include "core/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <vector>

namespace shardvec {
namespace {

// Removes a leading number that is finite and not negative.
std::optional<double> take_number(std::string_view& text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, std::chars_format::fixed);
  if (error != std::errc() || !std::isfinite(value) || value < 0) return std::nullopt;
  text.remove_prefix(static_cast<size_t>(end - text.data()));
  return value;
}

}  // namespace

std::string format_bytes(uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  constexpr std::string_view kPrefixes = "KMGTPE";
  double value = static_cast<double>(bytes) / 1024;
  size_t prefix = 0;
  for (; value >= 1024; ++prefix) value /= 1024;
  return fmt::format("{:.1f} {}iB", value, kPrefixes[prefix]);
}

std::string format_count(uint64_t count) {
  std::string digits = std::to_string(count);
  for (size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, ",");
  return digits;
}

std::string format_seconds(double seconds) {
  if (!(seconds >= 60)) return fmt::format("{:.1f}s", seconds);
  const auto whole = static_cast<uint64_t>(std::min(seconds, 1e15));
  if (whole < 3600) return fmt::format("{}m{:02}s", whole / 60, whole % 60);
  return fmt::format("{}h{:02}m", whole / 3600, whole / 60 % 60);
}

std::optional<uint64_t> parse_bytes(std::string_view text) {
  std::optional<double> value = take_number(text);
  if (!value) return std::nullopt;
  std::string unit;
  for (const char letter : text) {
    if (letter != ' ') unit.push_back(static_cast<char>(std::toupper(static_cast<unsigned char>(letter))));
  }
  const size_t prefix = unit.empty() ? std::string_view::npos : std::string_view("KMGT").find(unit[0]);
  if (prefix != std::string_view::npos) {
    *value = std::ldexp(*value, 10 * static_cast<int>(prefix + 1));
    unit.erase(0, unit.ends_with("IB") ? 2 : 1);
  }
  if ((!unit.empty() && unit != "B") || *value >= 0x1p63) return std::nullopt;
  return static_cast<uint64_t>(*value);
}

std::optional<double> parse_seconds(std::string_view text) {
  const std::optional<double> first = take_number(text);
  if (!first || text.empty()) return std::nullopt;
  constexpr std::array<double, 4> kUnits = {86400, 3600, 60, 1};
  if (text.size() == 1) {
    const size_t unit = std::string_view("dhms").find(text[0]);
    return unit == std::string_view::npos ? std::nullopt : std::optional(*first * kUnits[unit]);
  }
  const bool has_days = text.starts_with('-');
  std::vector<double> fields = {*first};
  while (!text.empty()) {
    if (text[0] != (has_days && fields.size() == 1 ? '-' : ':')) return std::nullopt;
    text.remove_prefix(1);
    const std::optional<double> field = take_number(text);
    if (!field) return std::nullopt;
    fields.push_back(*field);
  }
  if (fields.size() > (has_days ? 4U : 3U)) return std::nullopt;
  size_t unit = fields.size() == 3 ? 1 : 2;
  if (has_days) unit = 0;
  double seconds = 0;
  for (const double field : fields) seconds += field * kUnits[unit++];
  return seconds;
}

size_t edit_distance(std::string_view left, std::string_view right) {
  const size_t width = right.size() + 1;
  std::vector<size_t> rows(3 * width);
  const auto cell = [&](size_t i, size_t j) -> size_t& { return rows[i % 3 * width + j]; };
  for (size_t j = 0; j < width; ++j) cell(0, j) = j;
  for (size_t i = 1; i <= left.size(); ++i) {
    cell(i, 0) = i;
    for (size_t j = 1; j < width; ++j) {
      const size_t substitution = left[i - 1] == right[j - 1] ? 0 : 1;
      cell(i, j) = std::min({cell(i - 1, j) + 1, cell(i, j - 1) + 1, cell(i - 1, j - 1) + substitution});
      if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1]) {
        cell(i, j) = std::min(cell(i, j), cell(i - 2, j - 2) + 1);
      }
    }
  }
  return cell(left.size(), right.size());
}

std::optional<std::string> nearest_spelling(std::string_view typed, std::span<const std::string> candidates) {
  std::optional<std::string> nearest;
  size_t best = std::max<size_t>(2, typed.size() / 3) + 1;
  for (const std::string& candidate : candidates) {
    const bool shares_start =
        std::min(typed.size(), candidate.size()) >= 3 && (candidate.starts_with(typed) || typed.starts_with(candidate));
    const size_t distance = std::min<size_t>(edit_distance(typed, candidate), shares_start ? 2 : SIZE_MAX);
    if (distance < best) {
      best = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

}  // namespace shardvec

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "job/train_settings.hpp"
#include "sweep/run.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

constexpr size_t kMostRuns = 100'000;
constexpr std::array kReserved = {"output", "format", "report", "checkpoint", "dry-run", "json", "config", "help"};

struct GridChoice {
  std::string text;
  std::string argument;
};

struct GridAxis {
  std::string name;
  std::vector<GridChoice> choices;
  bool is_varied;
};

// `train` as a run will see it.
struct TrainTrial {
  TrainTrial() {
    options.bind(settings);
    // Every command has these, and a run is a command.
    options.setting("quiet", quiet, "");
    options.setting("verbose", verbose, "");
    for (const char* name : {"output", "checkpoint"}) options.at(name).store("the run's own");
  }
  TrainTrial(const TrainTrial&) = delete;
  TrainTrial& operator=(const TrainTrial&) = delete;

  TrainSettings settings;
  Options options;
  bool quiet = false;
  bool verbose = false;
};

GridChoice make_choice(Options& train, const std::string& name, const std::string& typed) {
  const Option& option = train.store(name, typed);
  const std::string text = option.is_flag() ? option.text() : typed;
  return {text, "--" + option.name + (option.value() == true ? "" : "=" + text)};
}

GridAxis make_axis(Options& train, const std::string& setting, bool is_varied) {
  const size_t equals = setting.find('=');
  const std::string name = setting.substr(0, equals);
  if (std::ranges::count(kReserved, name) > 0)
    fail<UsageError>("a sweep cannot set '{}': it names each run's files itself, and takes only settings", name);
  const Option& option = train.opposite_of(name) != nullptr ? *train.opposite_of(name) : train.at(name);
  const std::string values = equals == std::string::npos ? "" : setting.substr(equals + 1);
  if (!is_varied) return {option.name, {make_choice(train, name, values)}, false};

  if (values.empty()) fail<UsageError>("⟦vary⟧ {0} has no values; write them as {0}=A,B,C", option.name);
  GridAxis axis{option.name, {}, true};
  for (std::string_view list = values; !list.empty();) {
    const GridChoice choice = make_choice(train, name, std::string(take_until(list, ',')));
    if (std::ranges::count(axis.choices, choice.text, &GridChoice::text) > 0) {
      fail<UsageError>("⟦vary⟧ {} lists {} twice; use ⟦seeds⟧ to repeat a run", option.name, choice.text);
    }
    axis.choices.push_back(choice);
  }
  return axis;
}

std::vector<GridAxis> make_axes(std::span<const std::string> varied, std::span<const std::string> fixed,
                                uint32_t seeds) {
  TrainTrial train;
  std::vector<GridAxis> axes;
  const auto has = [&](const std::string& name) { return std::ranges::count(axes, name, &GridAxis::name) > 0; };
  const auto add = [&](GridAxis axis) {
    if (has(axis.name)) fail<UsageError>("'{}' is set twice; give it one ⟦vary⟧ or one ⟦set⟧", axis.name);
    axes.push_back(std::move(axis));
  };
  // A single seed is still part of each run's name, so that more can be added later.
  for (const std::string& setting : varied) add(make_axis(train.options, setting, true));
  for (const std::string& setting : fixed) add(make_axis(train.options, setting, setting.starts_with("seed=")));
  if (has("seed") && seeds > 1) fail<UsageError>("⟦seeds⟧ and a setting both choose the seed; keep one of them");
  return axes;
}

void check_point(const GridPoint& point) {
  TrainTrial train;
  for (const std::string& argument : point.train_arguments) {
    std::string_view value = argument;
    const std::string_view flag = take_until(value, '=');
    train.options.at(flag.substr(2)).store(std::string(value));
  }
  try {
    train.options.check_given();
    train.settings.checked_request(train.options);
  } catch (const UsageError& error) {
    fail<UsageError>("{}{}{}", point.name, point.name.empty() ? "" : ": ", error.what());
  }
}

// A value may be a path. Two values never give one name.
std::string escape(std::string_view text) {
  std::string out;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_plain = is_letter(letter) || is_digit(letter) || letter == '.' || letter == '-' || letter == '_';
    out += is_plain ? std::string(1, letter) : fmt::format("+{:02X}", byte);
  }
  return out;
}

std::string unescape(std::string_view text) {
  std::string out;
  for (size_t at = 0; at < text.size(); ++at) {
    auto byte = static_cast<unsigned char>(text[at]);
    if (byte == '+' && at + 2 < text.size()) {
      std::from_chars(text.data() + at + 1, text.data() + at + 3, byte, 16);
      at += 2;
    }
    out += static_cast<char>(byte);
  }
  return out;
}

void branch(const GridPoint& start, const GridAxis& axis, std::vector<GridPoint>& grid) {
  if (grid.size() + axis.choices.size() > kMostRuns) {
    fail<UsageError>("the grid has more than {} runs; vary fewer settings at once", format_count(kMostRuns));
  }
  for (const GridChoice& choice : axis.choices) {
    GridPoint& point = grid.emplace_back(start);
    point.train_arguments.push_back(choice.argument);
    if (!axis.is_varied) continue;
    point.name += fmt::format("{}{}={}", point.name.empty() ? "" : ",", axis.name, escape(choice.text));
    point.varied.emplace_back(axis.name, choice.text);
  }
}

}  // namespace

std::optional<GridPoint> point_named(const std::string& name) {
  GridPoint point{name, {}, {}};
  for (std::string_view rest = name; !rest.empty();) {
    std::string_view value = take_until(rest, ',');
    const std::string_view setting = take_until(value, '=');
    if (value.empty()) return std::nullopt;
    point.varied.emplace_back(setting, unescape(value));
  }
  return point;
}

std::vector<GridPoint> make_grid(std::span<const std::string> varied, std::span<const std::string> fixed,
                                 uint32_t seeds) {
  const std::vector<GridAxis> axes = make_axes(varied, fixed, seeds);
  std::vector<GridPoint> grid(1);
  for (const GridAxis& axis : axes) {
    for (const GridPoint& start : std::exchange(grid, {})) branch(start, axis, grid);
  }
  GridAxis seed_axis{"seed", {}, true};
  for (uint32_t seed = 1; seed <= seeds; ++seed)
    seed_axis.choices.push_back({std::to_string(seed), fmt::format("--seed={}", seed)});
  const bool has_seed = std::ranges::count(axes, "seed", &GridAxis::name) > 0;
  for (const GridPoint& start : std::exchange(grid, {})) {
    check_point(start);
    has_seed ? grid.push_back(start) : branch(start, seed_axis, grid);
  }
  for (GridPoint& point : grid) std::ranges::sort(point.train_arguments);
  return grid;
}

}  // namespace shardvec

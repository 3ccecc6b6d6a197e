#include "cli/console.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"

namespace shardvec::cli {
namespace {

constexpr double kBarSeconds = 0.2;
constexpr double kLogSeconds = 15;

bool bar_is_showing = false;

bool logs_to_terminal() {
  static const bool terminal = ::isatty(STDERR_FILENO) != 0;
  return terminal;
}

spdlog::level::level_enum to_spdlog(Level level) {
  constexpr std::array kLevels = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  return kLevels[static_cast<size_t>(level)];
}

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    const char* no_color = std::getenv("NO_COLOR");
    const auto colors =
        no_color != nullptr && *no_color != '\0' ? spdlog::color_mode::never : spdlog::color_mode::automatic;
    spdlog::logger made("shardvec", std::make_shared<spdlog::sinks::stderr_color_sink_mt>(colors));
    made.set_pattern(logs_to_terminal() ? "%^%l%$: %v" : "%Y-%m-%d %H:%M:%S %l: %v");
    return made;
  }();
  return instance;
}

// Replaces the bar's line. The bar is a courtesy, so a failed write is no error.
void draw(std::string line) {
  winsize window{};
  if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 1 && line.size() >= window.ws_col) {
    line.resize(window.ws_col - 1U);
  }
  bar_is_showing = !line.empty();
  static_cast<void>(std::fputs(fmt::format("\r{}\033[K", line).c_str(), stderr));
}

void clear_bar() {
  if (bar_is_showing) draw("");
}

std::string amount(double value, std::string_view unit) {
  if (unit == "bytes") return format_bytes(static_cast<uint64_t>(value));
  if (value >= 1e6) return fmt::format("{:.2f}M {}", value / 1e6, unit);
  return fmt::format("{} {}", format_count(static_cast<uint64_t>(value)), unit);
}

class ProgressDisplay {
 public:
  void operator()(const Progress& progress) {
    if (!logger().should_log(spdlog::level::info)) return;
    if (progress.stage != stage_ || progress.done < first_done_) {
      // A resumed run starts part of the way in, so the rate counts from the first report.
      stage_ = progress.stage;
      first_done_ = progress.done;
      stopwatch_ = {};
      last_shown_ = 0;
    }
    const double seconds = stopwatch_.seconds();
    if (seconds - last_shown_ < (logs_to_terminal() ? kBarSeconds : kLogSeconds)) return;
    last_shown_ = seconds;
    const std::string line = describe(progress, static_cast<double>(progress.done - first_done_) / seconds);
    if (logs_to_terminal()) {
      draw(line);
    } else {
      log_text(Level::info, line);
    }
  }

 private:
  static std::string describe(const Progress& progress, double rate) {
    const auto done = static_cast<double>(progress.done);
    const auto total = static_cast<double>(std::max(progress.total, progress.done));
    std::string line(progress.stage);
    if (progress.total == 0) {
      line += ' ' + amount(done, progress.unit);
    } else {
      constexpr size_t kBarWidth = 16;
      const auto filled = static_cast<size_t>(done / total * kBarWidth);
      if (logs_to_terminal()) line += fmt::format(" [{:<{}}]", std::string(filled, '#'), kBarWidth);
      line += fmt::format(" {:.0f}%", 100 * done / total);
    }
    if (rate >= 1) line += fmt::format(", {}/s", amount(rate, progress.unit));
    if (progress.loss) line += fmt::format(", loss {:.4f}", *progress.loss);
    if (progress.total > 0 && rate > 0) line += fmt::format(", {} left", format_seconds((total - done) / rate));
    return line;
  }

  std::string stage_;
  uint64_t first_done_ = 0;
  Stopwatch stopwatch_;
  double last_shown_ = 0;
};

}  // namespace

void set_log_level(Level lowest) { logger().set_level(to_spdlog(lowest)); }

void log_text(Level level, std::string_view text) {
  if (!logger().should_log(to_spdlog(level))) return;
  clear_bar();
  logger().log(to_spdlog(level), spell_settings(text, Spelling::flag));
}

Hooks terminal() { return {ProgressDisplay(), log_text}; }

void print(std::string_view text) {
  clear_bar();
  if (text.empty() || std::fwrite(text.data(), 1, text.size(), stdout) == text.size()) return;
  fail_system("standard output", "write it", errno);
}

void print_json(const Json& value) { print(json_text(value)); }

void flush_output() {
  clear_bar();
  if (std::fflush(stdout) != 0) fail_system("standard output", "write it", errno);
}

}  // namespace shardvec::cli

#include "job/vectors/run_files.hpp"

#include <unistd.h>
#include <algorithm>

#include "core/error.hpp"
#include "files/streams.hpp"
#include "job/vectors/load_vectors.hpp"
#include "model/checkpoint.hpp"
#include "text/text_files.hpp"

namespace shardvec {
namespace {

bool path_exists(const Path& path) {
  std::error_code ignored;
  return exists(path, ignored);
}

// What its record says, without its rows. A pipe can be opened only once, and a checkpoint has no record.
Provenance peek_at(const std::string& path) {
  if (path != "-" && ::access(path.c_str(), R_OK) != 0) fail_system(path, "read it", errno);
  if (is_stream(path) || !std::filesystem::is_regular_file(path) || Checkpoint::is_checkpoint(path)) return {path};
  return load_vectors(path, {.limit = 1}, {}).provenance;
}

std::vector<std::string> runs_in_folder(const Path& folder, const Hooks& hooks) {
  std::vector<std::string> swept;
  std::vector<std::string> files;
  size_t unfinished = 0;
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder)) {
    const Path& path = entry.path();
    if (path.filename().string().starts_with('.')) continue;
    if (path_exists(path / "vectors.bin") && path_exists(path / "report.json")) {
      swept.push_back(path / "vectors.bin");
    } else if (path_exists(path / "settings.json")) {
      ++unfinished;
    } else if (entry.is_regular_file() && ending_in({".svv", ".bin", ".vec", ".glove", ".npy"})(path.string())) {
      if (!is_context(peek_at(path))) files.push_back(path);
    }
  }
  if (unfinished > 0) hooks.say(Level::warning, "{}: runs left out as unfinished: {}", folder.string(), unfinished);
  std::vector<std::string>& runs = swept.empty() ? files : swept;
  if (runs.empty()) {
    fail(
        "{}: the folder holds no finished run, checkpoint, or .svv, .bin, .vec, .glove or .npy file; name the vector "
        "files",
        folder.string());
  }
  // Shorter names first, so that seed 10 follows seed 9.
  std::ranges::sort(runs, {}, [](const std::string& path) { return std::pair(path.size(), std::string_view(path)); });
  return runs;
}

}  // namespace

std::vector<std::string> expand_run_folders(std::span<const std::string> paths, const Hooks& hooks) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::error_code ignored;
    const bool holds_runs = std::filesystem::is_directory(path, ignored) && !Checkpoint::is_checkpoint(path);
    for (const std::string& file : holds_runs ? runs_in_folder(path, hooks) : std::vector{path}) files.push_back(file);
  }
  return files;
}

Runs open_runs(std::span<const std::string> paths, const RunsSettings& settings, const Hooks& hooks, RunsFor use) {
  const std::vector<std::string> files = expand_run_folders(paths, hooks);
  std::vector<Provenance> known;
  for (const std::string& file : files) known.push_back(files.size() > 1 ? peek_at(file) : Provenance{file});
  const VectorReadSettings reading = {.threads = settings.threads, .wants_outputs = use == RunsFor::rotating};
  return Runs::of(
      known, [=](size_t run) { return load_space(files[run], reading, hooks); }, settings.spread, use);
}

std::vector<NamedRuns> open_named_runs(std::span<const std::string> entries, std::string_view option,
                                       const RunsSettings& settings, const Hooks& hooks) {
  std::vector<std::string> names;
  std::vector<std::vector<std::string>> paths;
  size_t current = 0;
  for (const std::string& entry : entries) {
    // A sweep's paths hold = too.
    const size_t equals = entry.find('=');
    if (!names.empty() && (equals == std::string::npos || path_exists(entry))) {
      paths[current].push_back(entry);
      continue;
    }
    if (equals == 0 || equals == std::string::npos || equals + 1 == entry.size()) {
      fail<UsageError>("{} is '{}', but must be NAME=VECTORS, such as 1990s=runs/1990s", option, entry);
    }
    current = std::ranges::find(names, entry.substr(0, equals)) - names.begin();
    if (current == names.size()) names.push_back(entry.substr(0, equals));
    paths.resize(names.size());
    paths[current].push_back(entry.substr(equals + 1));
  }
  std::vector<NamedRuns> named;
  for (size_t i = 0; i < names.size(); ++i) named.push_back({names[i], open_runs(paths[i], settings, hooks)});
  return named;
}

}  // namespace shardvec

// Several runs, as users name them: files, a folder of files, or a sweep's folder.
#pragma once

#include "analysis/items/items.hpp"

namespace shardvec {

// Each folder gives way to its runs, by name. A checkpoint's folder is one run.
std::vector<std::string> expand_run_folders(std::span<const std::string> paths, const Hooks& hooks);

// Reads no rows yet. The kind of spread comes from their records, unless the settings give it.
Runs open_runs(std::span<const std::string> paths, const RunsSettings& settings, const Hooks& hooks,
               RunsFor use = RunsFor::measuring);

// From NAME=VECTORS, in order. A name may come again, and a bare path belongs to the name before it.
std::vector<NamedRuns> open_named_runs(std::span<const std::string> entries, std::string_view option,
                                       const RunsSettings& settings, const Hooks& hooks);

}  // namespace shardvec

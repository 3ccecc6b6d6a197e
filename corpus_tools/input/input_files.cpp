#include "corpus_tools/input/input_files.hpp"

#include <fnmatch.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>

#include "core/error.hpp"
#include "files/atomic_file.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

bool matches(const std::string& glob, const std::string& path, size_t named) {
  const std::string bare = glob.substr(0, glob.find_last_not_of('/') + 1);
  for (size_t end = named; end != kNowhere;) {
    end = path.find('/', end + 1);
    const std::string start = path.substr(0, end);
    if (::fnmatch(bare.c_str(), start.c_str(), 0) == 0 || ::fnmatch(("*/" + bare).c_str(), start.c_str(), 0) == 0)
      return true;
  }
  return false;
}

namespace fs = std::filesystem;

std::vector<std::string> expand_glob(const std::string& pattern) {
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> cleanup(&found, ::globfree);
  if (::glob(pattern.c_str(), GLOB_NOSORT, nullptr, &found) != 0) fail("{}: no file matches this pattern", pattern);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

PathFilter::PathFilter(const ReadSettings& settings) {
  for (const std::string& text : settings.include) include_.push_back({text});
  for (const std::string& text : settings.exclude) exclude_.push_back({text});
}

bool PathFilter::any_matches(std::vector<Glob>& globs, const std::string& path, size_t named) {
  bool any = false;
  for (Glob& glob : globs) {
    if (matches(glob.text, path, named)) std::atomic_ref(glob.was_used) = any = true;
  }
  return any;
}

void PathFilter::note_unused(Notes& notes) {
  for (std::vector<Glob>* globs : {&include_, &exclude_}) {
    for (Glob& glob : *globs) {
      if (!std::exchange(glob.was_used, true)) notes.add("unused_globs", 1, [&] { return glob.text; });
    }
  }
}

InputFiles::InputFiles(std::span<const std::string> inputs, const ReadSettings& settings, Notes& notes,
                       const File* output)
    : filter_(settings), notes_(notes), output_(output != nullptr ? file_id(output->descriptor()) : std::nullopt) {
  for (const std::string& input : inputs) add_input(input);
}

void InputFiles::add_input(const std::string& input) {
  std::error_code ignored;
  const size_t wildcard = input.find_first_of("*?[");
  const bool is_glob = wildcard != kNowhere && !fs::exists(input, ignored);
  for (const std::string& path : is_glob ? expand_glob(input) : std::vector{input}) {
    if (is_glob && filter_.excludes(path, wildcard)) {
      note_excluded(path);
    } else if (path != "-" && fs::is_directory(path, ignored)) {
      add_folder(path, is_glob ? wildcard : input.size(), {});
    } else {
      add_file(path, true, true);
    }
  }
}

void InputFiles::add_folder(const Path& folder, size_t named, std::vector<Path> ancestors) {
  std::error_code error;
  const Path real = fs::canonical(folder, error);
  if (std::ranges::find(ancestors, real) != ancestors.end()) return;  // a link back up
  std::vector<Path> entries;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    entries.push_back(entry->path());
  }
  if (error) fail_system(folder.string(), "list it", error.value());
  std::ranges::sort(entries);
  ancestors.push_back(real);
  for (const Path& entry : entries) {
    if (is_partial_name(entry.native())) continue;
    if (is_hidden(entry.filename()) || filter_.excludes(entry, named)) {
      note_excluded(entry);
    } else if (fs::is_directory(entry, error)) {
      add_folder(entry, named, ancestors);
    } else {
      add_file(entry, false, filter_.includes(entry, named));
    }
  }
}

void InputFiles::add_file(const Path& path, bool was_named, bool is_included) {
  struct stat status {};
  const bool found = (path == "-" ? ::fstat(STDIN_FILENO, &status) : ::stat(path.c_str(), &status)) == 0;
  if (!found || (path != "-" && ::access(path.c_str(), R_OK) != 0)) {
    if (is_included) fail_system(path.string(), "open it", errno);
    return note_excluded(path);
  }
  const bool regular = S_ISREG(status.st_mode);
  if (!regular && !was_named) {
    return notes_.add("unreadable_files", 1, [&] { return path.string() + ": it is a pipe or a device"; });
  }
  const FileId id(status.st_dev, status.st_ino);
  if (id == output_) return;
  if (regular && is_included && !inodes_.insert(id).second) {
    return notes_.add("repeated_files", 1, [&] { return path.string(); });
  }
  has_pipe_ |= !regular;
  total_bytes_ += static_cast<uint64_t>(status.st_size);
  files_.push_back(
      {path, was_named, is_included, regular && path != "-", regular ? static_cast<uint64_t>(status.st_size) : 0});
}

void InputFiles::note_excluded(const std::string& name) {
  notes_.add("excluded_files", 1, [&] { return name; });
}

std::vector<std::string> list_input_files(std::span<const std::string> inputs, const ReadSettings& settings) {
  Notes ignored;
  const InputFiles found(inputs, settings, ignored);
  std::vector<std::string> paths;
  for (const InputFile& file : found.files()) paths.push_back(file.path);
  return paths;
}

}  // namespace shardvec

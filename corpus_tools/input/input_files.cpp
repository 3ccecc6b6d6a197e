#include "corpus_tools/input/input_files.hpp"

#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/error.hpp"
#include "files/partial_files.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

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

InputFiles::InputFiles(std::span<const std::string> inputs, const ReadSettings& settings, Notes& notes,
                       const File* output)
    : filter_(settings), notes_(notes), output_(output) {
  for (const std::string& input : inputs) add_input(input);
}

void InputFiles::add_input(const std::string& input) {
  std::error_code ignored;
  const size_t wildcard = input.find_first_of("*?[");
  if (wildcard == kNowhere || fs::exists(input, ignored)) return add_path(input, input.size());
  for (const std::string& path : expand_glob(input)) {
    if (filter_.excludes(path, wildcard)) {
      note_excluded(path);
    } else {
      add_path(path, wildcard);
    }
  }
}

void InputFiles::add_path(const Path& path, size_t named) {
  std::error_code ignored;
  if (path == "-" || !fs::is_directory(path, ignored)) return add_file(path, true, true);
  std::vector<Path> ancestors;
  add_folder(path, named, ancestors);
}

void InputFiles::add_folder(const Path& folder, size_t named, std::vector<Path>& ancestors) {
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
  ancestors.pop_back();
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
    return notes_.add(Note::unreadable_file, 1, [&] { return path.string() + ": it is a pipe or a device"; });
  }
  struct stat output {};
  if (regular && output_ != nullptr && ::fstat(output_->descriptor(), &output) == 0 && output.st_dev == status.st_dev &&
      output.st_ino == status.st_ino) {
    return;
  }
  if (regular && is_included && !inodes_.emplace(status.st_dev, status.st_ino).second) {
    return notes_.add(Note::repeated_file, 1, [&] { return path.string(); });
  }
  has_pipe_ |= !regular;
  total_bytes_ += static_cast<uint64_t>(status.st_size);
  files_.push_back(
      {path, was_named, is_included, regular && path != "-", regular ? static_cast<uint64_t>(status.st_size) : 0});
}

std::vector<std::string> InputFiles::paths() const {
  std::vector<std::string> paths;
  for (const InputFile& file : files_) paths.push_back(file.path);
  return paths;
}

void InputFiles::note_excluded(const std::string& name) {
  notes_.add(Note::excluded_file, 1, [&] { return name; });
}

std::vector<std::string> list_input_files(std::span<const std::string> inputs, const ReadSettings& settings) {
  Notes ignored;
  return InputFiles(inputs, settings, ignored).paths();
}

}  // namespace shardvec

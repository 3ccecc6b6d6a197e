#include "files/streams.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <charconv>

#include "core/error.hpp"

namespace shardvec {
namespace {

// The folder in /proc of the process that has this descriptor, or nothing for any other path.
Path process_of(const Path& path) {
  std::error_code ignored;
  const Path folder = std::filesystem::canonical(path.parent_path() / ".", ignored);
  if (folder.filename() != "fd" || !folder.string().starts_with("/proc/")) return {};
  return "/proc" / *std::next(folder.begin(), 2);
}

// A terminal or /dev/null may serve many at once.
bool shares_file_with(const struct stat& status, int descriptor) {
  struct stat other {};
  return !S_ISCHR(status.st_mode) && ::fstat(descriptor, &other) == 0 && status.st_dev == other.st_dev &&
         status.st_ino == other.st_ino;
}

}  // namespace

Path follow_links(Path path) {
  std::error_code ignored;
  for (int hops = 0; hops < 40 && std::filesystem::is_symlink(path, ignored) && process_of(path).empty(); ++hops) {
    path = path.parent_path() / std::filesystem::read_symlink(path, ignored);
  }
  return path;
}

std::optional<int> descriptor_named(const Path& output) {
  if (output == "-" || output == "/dev/stdout") return STDOUT_FILENO;
  const Path end = follow_links(output);
  const Path process = process_of(end);
  std::error_code ignored;
  if (process.empty() || process != std::filesystem::canonical("/proc/self", ignored)) return std::nullopt;
  const std::string digits = end.filename();
  int descriptor = -1;
  const char* last = digits.data() + digits.size();
  return std::from_chars(digits.data(), last, descriptor).ptr == last ? descriptor : -1;
}

bool is_stream(const Path& output) {
  std::error_code ignored;
  return descriptor_named(output) || std::filesystem::is_other(output, ignored) ||
         !process_of(follow_links(output)).empty();
}

bool is_standard_output(const Path& output) {
  struct stat status {};
  return descriptor_named(output) == STDOUT_FILENO ||
         (::stat(output.c_str(), &status) == 0 && shares_file_with(status, STDOUT_FILENO));
}

File open_stream_for_writing(const Path& output) {
  const std::optional<int> given = descriptor_named(output);
  const std::string name = given == STDOUT_FILENO ? "standard output" : output.string();
  if (given) {
    const int flags = ::fcntl(*given, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY)
      fail<UsageError>("{}: this descriptor is not open for writing; open it in the shell, or name a file", name);
  }
  // Another process's descriptor has to be opened anew, and its position is then lost.
  std::error_code ignored;
  const int append = std::filesystem::is_regular_file(output, ignored) ? O_APPEND : 0;
  const int descriptor =
      given ? ::fcntl(*given, F_DUPFD_CLOEXEC, 0) : ::open(output.c_str(), O_WRONLY | O_CLOEXEC | append);
  return File::opened(descriptor, name, "write it");
}

bool is_blank_file(const File& file) {
  struct stat status {};
  return ::fstat(file.descriptor(), &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0 &&
         (::fcntl(file.descriptor(), F_GETFL) & O_APPEND) == 0 && !shares_file_with(status, STDERR_FILENO);
}

}  // namespace shardvec

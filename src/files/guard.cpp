#include "files/guard.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "core/error.hpp"
#include "files/atomic_file.hpp"
#include "files/streams.hpp"

namespace shardvec {
namespace {

struct OpenOutput {
  std::string name;
  std::optional<int> descriptor;
  Path place;                  // with no link in it, since the file may not exist yet
  std::optional<FileId> file;  // what is there now
};

struct Roles {
  std::mutex mutex;
  bool runs_one_command = false;
  std::map<FileId, std::string> typed;  // with the name under which it was read, once it has been
  std::map<FileId, std::string> typed_again;
  std::set<FileId> spared;
  std::set<FileId> replaceable;
  std::map<const OutputRole*, OpenOutput> outputs;
  std::string on_standard_output;
} roles;

std::optional<FileId> id_of(const Path& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return FileId(status.st_dev, status.st_ino);
}

OpenOutput describe_output(const Path& path) {
  if (const std::optional<int> descriptor = descriptor_named(path)) return {path, descriptor, {}, file_id(*descriptor)};
  std::error_code ignored;
  if (std::filesystem::is_character_file(path, ignored)) return {path, std::nullopt, {}, std::nullopt};
  const Path end = follow_links(path);
  return {path, std::nullopt, std::filesystem::weakly_canonical(std::filesystem::absolute(end, ignored), ignored),
          id_of(path)};
}

bool is_one_output(const OpenOutput& left, const OpenOutput& right) {
  if (left.descriptor && right.descriptor) {
    if (left.descriptor == right.descriptor) return true;
    // Standard output and error share a batch job's log.
    if (std::max(*left.descriptor, *right.descriptor) <= STDERR_FILENO) return false;
  }
  return (!left.place.empty() && left.place == right.place) || (left.file && left.file == right.file);
}

[[noreturn]] void refuse_replacing(std::string_view output, std::string_view input) {
  fail<UsageError>("{}: the output would replace the input {}; choose another name", output, input);
}

}  // namespace

std::optional<FileId> file_id(int descriptor) {
  struct stat status {};
  if (::fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return FileId(status.st_dev, status.st_ino);
}

void note_typed(const std::string& word) {
  const std::scoped_lock lock(roles.mutex);
  roles.runs_one_command = true;
  if (const std::optional<FileId> file = id_of(word); file && roles.typed.contains(*file))
    roles.typed_again[*file] = word;
  for (const std::optional<FileId>& file : {id_of(word), file_id(STDIN_FILENO)}) {
    if (file) roles.typed.try_emplace(*file);
  }
}

void reserve_standard_output(std::string what) {
  const std::scoped_lock lock(roles.mutex);
  roles.on_standard_output = std::move(what);
}

void allow_replacing(const Path& output) {
  const std::scoped_lock lock(roles.mutex);
  if (const std::optional<FileId> file = id_of(output); file && roles.runs_one_command) roles.replaceable.insert(*file);
}

void guard_outputs(std::span<const Path> outputs, std::span<const std::string> inputs) {
  for (const std::string& input : inputs) {
    const std::optional<FileId> file = input == "-" ? file_id(STDIN_FILENO) : id_of(input);
    for (const Path& output : outputs) {
      if (file && file == id_of(output)) refuse_replacing(output.string(), input);
    }
    const std::scoped_lock lock(roles.mutex);
    if (file && is_partial_name(input)) roles.spared.insert(*file);
  }
}

bool is_spared(const Path& path) {
  const std::scoped_lock lock(roles.mutex);
  const std::optional<FileId> file = id_of(path);
  return file && (roles.spared.contains(*file) || roles.typed.contains(*file));
}

void note_input(const File& file) {
  const std::optional<FileId> id = file_id(file.descriptor());
  const std::scoped_lock lock(roles.mutex);
  if (!roles.runs_one_command || !id || roles.replaceable.contains(*id)) return;
  for (const auto& [role, output] : roles.outputs) {
    if (output.file == id) refuse_replacing(output.name, file.name());
  }
  const auto typed = roles.typed.find(*id);
  if (typed == roles.typed.end()) return;
  if (id == file_id(STDOUT_FILENO) && file.size() > 0)
    fail<UsageError>("{}: this input is also standard output; send that to another file", file.name());
  typed->second = file.name();
}

File open_to_identify(const Path& path) {
  return File::opened(::open(path.c_str(), O_RDONLY | O_CLOEXEC), path.native(), "open it");
}

OutputRole::OutputRole(const Path& output) {
  OpenOutput opened = describe_output(output);
  const std::scoped_lock lock(roles.mutex);
  if (!roles.on_standard_output.empty() && is_standard_output(output)) {
    fail<UsageError>("{} and {} cannot both go to standard output; name another output file", roles.on_standard_output,
                     opened.name);
  }
  // What the shell passed on came through exec. Any other is the program's own, and only has that number by chance.
  if (roles.runs_one_command && opened.descriptor && ::fcntl(*opened.descriptor, F_GETFD) == FD_CLOEXEC)
    fail<UsageError>("{}: this descriptor is not open for writing; open it in the shell, or name a file", opened.name);
  for (const auto& [role, other] : roles.outputs) {
    if (is_one_output(opened, other))
      fail("{}: already being written, as {}; give each output its own name", opened.name, other.name);
  }
  const auto typed = opened.file ? roles.typed.find(*opened.file) : roles.typed.end();
  if (typed != roles.typed.end() && !typed->second.empty()) refuse_replacing(opened.name, typed->second);
  if (opened.file && !opened.descriptor && roles.typed_again.contains(*opened.file) &&
      !roles.replaceable.contains(*opened.file))
    refuse_replacing(opened.name, roles.typed_again[*opened.file]);
  roles.outputs.emplace(this, std::move(opened));
}

void OutputRole::end() noexcept {
  const std::scoped_lock lock(roles.mutex);
  roles.outputs.erase(this);
}

}  // namespace shardvec

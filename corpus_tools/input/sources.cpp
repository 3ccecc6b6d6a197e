#include "corpus_tools/input/sources.hpp"

#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/error.hpp"
#include "core/partial_files.hpp"
#include "corpus_tools/strings.hpp"

namespace shardvec {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxArchiveDepth = 4;

std::vector<std::string> expand_glob(const std::string& pattern) {
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> cleanup(&found, ::globfree);
  if (::glob(pattern.c_str(), GLOB_NOSORT, nullptr, &found) != 0) fail("{}: no file matches this pattern", pattern);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

Sources::Sources(std::span<const std::string> inputs, const ReadSettings& settings, Notes& notes, const File* output,
                 unsigned threads)
    : filter_(settings), notes_(notes), output_(output), threads_(threads) {
  for (const std::string& input : inputs) add_input(input);
}

void Sources::add_input(const std::string& input) {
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

void Sources::add_path(const Path& path, size_t named) {
  std::error_code ignored;
  if (path == "-" || !fs::is_directory(path, ignored)) return add_file(path, true, true);
  std::vector<Path> ancestors;
  add_folder(path, named, ancestors);
}

void Sources::add_folder(const Path& folder, size_t named, std::vector<Path>& ancestors) {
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

void Sources::add_file(const Path& path, bool was_named, bool is_included) {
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
    notes_.add(Note::repeated_file, 1, [&] { return path.string(); });
  }
  has_pipe_ |= !regular;
  total_bytes_ += static_cast<uint64_t>(status.st_size);
  files_.push_back({path, was_named, is_included, regular ? static_cast<uint64_t>(status.st_size) : 0});
}

std::vector<std::string> Sources::paths() const {
  std::vector<std::string> paths;
  for (const Entry& file : files_) paths.push_back(file.path);
  return paths;
}

void Sources::note_excluded(const std::string& name) {
  notes_.add(Note::excluded_file, 1, [&] { return name; });
}

std::optional<Sources::Candidate> Sources::next_member() {
  while (!archives_.empty()) {
    Archive& archive = *archives_.back().archive;
    if (!archive.next()) {
      archives_.pop_back();
      continue;
    }
    Source member = {archive.open_member(), archive.member_path(), false};
    const bool is_included = filter_.includes(member.path) || archives_.back().is_included_whole;
    if (is_hidden(member.path) || filter_.excludes(member.path) || (archive.member_is_link() && !is_included)) {
      note_excluded(member.stream->name());
    } else if (archive.member_is_link()) {
      notes_.add(Note::unreadable_file, 1, [&] { return member.stream->name() + ": it is only a link"; });
    } else {
      return Candidate{std::move(member), is_included};
    }
  }
  return std::nullopt;
}

std::optional<Sources::Candidate> Sources::next_file() {
  if (next_file_ == files_.size()) return std::nullopt;
  while (read_ahead_.size() < threads_ && next_file_ + read_ahead_.size() < files_.size()) {
    const Entry& coming = files_[next_file_ + read_ahead_.size()];
    read_ahead_.add(coming.path, threads_ > 1 && coming.bytes > 0 && coming.bytes <= ReadAhead::kMaxFileBytes);
  }
  const Entry& file = files_[next_file_++];
  StreamPointer decoded = read_ahead_.take();
  if (decoded) bytes_read_ += file.bytes;
  StreamPointer stream = decoded ? std::move(decoded) : open_stream(file.path, &bytes_read_);
  return Candidate{{std::move(stream), file.path, file.was_named}, file.is_included};
}

bool Sources::decompress_candidate(Candidate& candidate) {
  StreamPointer& stream = candidate.source.stream;
  try {
    stream = decompress(std::move(stream));
    return is_archive(*stream);
  } catch (const Error& error) {
    // Damage inside an archive may be the archive's own.
    if (candidate.is_included || !archives_.empty()) throw;
    notes_.add(Note::unreadable_file, 1, [&] { return error.what(); });
    return false;
  }
}

std::optional<Source> Sources::next() {
  while (true) {
    std::optional<Candidate> candidate = next_member();
    if (!candidate) candidate = next_file();
    if (!candidate) break;
    Source& source = candidate->source;
    const std::string name = source.stream->name();
    if (decompress_candidate(*candidate)) {
      if (archives_.size() == kMaxArchiveDepth) {
        fail("{}: archives are nested more than {} deep; unpack the outer one", name, kMaxArchiveDepth);
      }
      const bool is_included_whole = candidate->is_included && !source.was_named;
      archives_.push_back({std::make_unique<Archive>(std::move(source.stream)), is_included_whole});
    } else if (candidate->is_included) {
      return std::move(source);
    } else {
      note_excluded(name);
    }
  }
  filter_.note_unused(notes_);
  return std::nullopt;
}

std::vector<std::string> list_input_files(std::span<const std::string> inputs, const ReadSettings& settings) {
  Notes ignored;
  return Sources(inputs, settings, ignored).paths();
}

}  // namespace shardvec

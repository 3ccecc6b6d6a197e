#include "corpus_tools/input/sources.hpp"

#include <fnmatch.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include "corpus_tools/strings.hpp"
#include "shardvec/core/error.hpp"

namespace shardvec {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxArchiveDepth = 4;

bool is_hidden(const Path& path) {
  return std::ranges::any_of(path, [](const Path& part) {
    return (part.native().starts_with('.') && part != "." && part != "..") || part == "__MACOSX";
  });
}

// A glob may match the whole path, or what follows any slash in it.
bool matches(const std::vector<std::string>& globs, const std::string& path) {
  return std::ranges::any_of(globs, [&](const std::string& glob) {
    return ::fnmatch(glob.c_str(), path.c_str(), 0) == 0 || ::fnmatch(("*/" + glob).c_str(), path.c_str(), 0) == 0;
  });
}

std::vector<std::string> expand_glob(const std::string& pattern) {
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> cleanup(&found, ::globfree);
  if (::glob(pattern.c_str(), GLOB_NOSORT, nullptr, &found) != 0) fail("{}: no file matches this pattern", pattern);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  std::ranges::sort(paths);
  return paths;
}

// Office documents are zip archives, of markup that must not be taken for text.
bool is_office_document(Stream& stream) {
  const std::string_view head = stream.peek(4096).substr(0, 4096);
  constexpr size_t kFirstNameAt = 30;
  if (!head.starts_with("PK\3\4") || head.size() < kFirstNameAt) return false;
  return std::ranges::any_of(
      std::array{"[Content_Types].xml", "_rels/", "docProps/", "xl/", "word/document", "word/_rels", "mimetype"},
      [&](const char* first_name) { return head.substr(kFirstNameAt).starts_with(first_name); });
}

}  // namespace

Sources::Sources(std::span<const std::string> inputs, const ReadSettings& settings, Notes& notes, const File* output,
                 unsigned threads)
    : settings_(settings), notes_(notes), output_(output), threads_(threads) {
  for (const std::string& input : inputs) add_input(input);
}

void Sources::add_input(const std::string& input) {
  std::error_code ignored;
  if (input.find_first_of("*?[") == kNowhere || fs::exists(input, ignored)) return add_path(input);
  for (const std::string& path : expand_glob(input)) add_path(path);
}

void Sources::add_path(const Path& path) {
  std::error_code ignored;
  if (path == "-" || !fs::is_directory(path, ignored)) return add_file(path, true);
  std::vector<Path> ancestors;
  add_folder(path, ancestors);
}

void Sources::add_folder(const Path& folder, std::vector<Path>& ancestors) {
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
    if (is_hidden(entry.filename()) || matches(settings_.exclude, entry)) {
      notes_.add(Note::excluded_file, 1, [&] { return entry.string(); });
    } else if (fs::is_directory(entry, error)) {
      add_folder(entry, ancestors);
    } else {
      add_file(entry, false);
    }
  }
  ancestors.pop_back();
}

void Sources::add_file(const Path& path, bool was_named) {
  struct stat status {};
  const bool found = (path == "-" ? ::fstat(STDIN_FILENO, &status) : ::stat(path.c_str(), &status)) == 0;
  if (!found || (path != "-" && ::access(path.c_str(), R_OK) != 0)) fail_system(path.string(), "open it", errno);
  const bool regular = S_ISREG(status.st_mode);
  if (!regular && !was_named) {
    return notes_.add(Note::unreadable_file, 1, [&] { return path.string() + ": it is a pipe or a device"; });
  }
  struct stat output {};
  if (regular && output_ != nullptr && ::fstat(output_->descriptor(), &output) == 0 && output.st_dev == status.st_dev &&
      output.st_ino == status.st_ino) {
    return;
  }
  has_pipe_ |= !regular;
  total_bytes_ += static_cast<uint64_t>(status.st_size);
  files_.push_back({path, was_named, regular ? static_cast<uint64_t>(status.st_size) : 0});
}

std::vector<std::string> Sources::paths() const {
  std::vector<std::string> paths;
  for (const Entry& file : files_) paths.push_back(file.path);
  return paths;
}

bool Sources::is_wanted(const std::string& path, const std::string& name) {
  if (settings_.include.empty() || matches(settings_.include, path)) return true;
  notes_.add(Note::excluded_file, 1, [&] { return name; });
  return false;
}

std::optional<Source> Sources::next_unopened() {
  while (!archives_.empty()) {
    Archive& archive = *archives_.back();
    if (!archive.next()) {
      archives_.pop_back();
      continue;
    }
    Source member = {archive.open_member(), archive.member_path(), false};
    if (!is_hidden(member.path) && !matches(settings_.exclude, member.path)) return member;
    notes_.add(Note::excluded_file, 1, [&] { return member.stream->name(); });
  }
  if (next_file_ == files_.size()) return std::nullopt;
  while (read_ahead_.size() < threads_ && next_file_ + read_ahead_.size() < files_.size()) {
    const Entry& coming = files_[next_file_ + read_ahead_.size()];
    read_ahead_.add(coming.path, threads_ > 1 && coming.bytes > 0 && coming.bytes <= ReadAhead::kMaxFileBytes);
  }
  const Entry& file = files_[next_file_++];
  StreamPointer decoded = read_ahead_.take();
  if (decoded) bytes_read_ += file.bytes;
  return Source{decoded ? std::move(decoded) : open_stream(file.path, &bytes_read_), file.path, file.was_named};
}

std::optional<Source> Sources::next() {
  while (std::optional<Source> source = next_unopened()) {
    source->stream = decompress(std::move(source->stream));
    if (is_archive(*source->stream) && !is_office_document(*source->stream)) {
      if (archives_.size() == kMaxArchiveDepth) {
        fail("{}: archives are nested more than {} deep; unpack the outer one", source->stream->name(),
             kMaxArchiveDepth);
      }
      archives_.push_back(std::make_unique<Archive>(std::move(source->stream)));
    } else if (source->was_named || is_wanted(source->path, source->stream->name())) {
      return source;
    }
  }
  return std::nullopt;
}

std::vector<std::string> list_input_files(std::span<const std::string> inputs, const ReadSettings& settings) {
  Notes ignored;
  return Sources(inputs, settings, ignored).paths();
}

}  // namespace shardvec

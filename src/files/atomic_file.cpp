#include "files/atomic_file.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <utility>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "files/folder_lock.hpp"
#include "files/streams.hpp"

namespace shardvec {
namespace {

constexpr std::chrono::seconds kPartialHeartbeat{30};

// shardvec writes none of these, and a file under such a name would fail in the program that it was meant for.
void refuse_foreign_ending(const Path& path) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kForeign = {{
      {".gz .bz2 .xz .zst .lz4 .zip .tar .tgz .7z .npz ",
       "outputs are uncompressed; write to - and pipe to a compressor"},
      {".parquet .pq .feather .arrow .xlsx .xls .ods .h5 .hdf .hdf5 .sqlite .rds .rda .rdata .dta .sav ",
       "tables are CSV"},
      {".pkl .pickle .joblib .pth .safetensors .onnx .magnitude ", "vectors can be .bin, .vec, .npy or .csv"},
      {".pdf .png .jpg .svg .doc .docx ", "pages are HTML"},
  }};
  std::string ending = path.extension();
  for (char& letter : ending) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  for (const auto& [endings, instead] : kForeign) {
    if (!ending.empty() && endings.find(ending + ' ') != endings.npos)
      fail<UsageError>("{}: shardvec writes no {} file ({}); choose another ending", path.string(), ending, instead);
  }
}

// Makes the rename survive a power cut. Some file systems cannot sync a folder, so failure is no error.
void sync_folder_of(const Path& path) {
  const Path folder = path.has_parent_path() ? path.parent_path() : ".";
  const File opened(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), folder.string());
  if (opened.descriptor() >= 0) ::fsync(opened.descriptor());
}

constexpr std::string_view kPartialEnding = ".partial";
constexpr size_t kPartialSuffixBytes = Claim::kTagBytes + kPartialEnding.size();
constexpr size_t kLongestStem = 80;
// How long a heartbeat must have been still. An empty file costs nothing, and its job may only be suspended.
constexpr double kAbandonedSeconds = 15 * 60;
constexpr double kEmptyAbandonedSeconds = 7 * 24 * 3600;

std::string partial_start(const Path& target) {
  const std::string name = target.filename();
  if (name.size() <= kLongestStem) return name + '.';
  size_t kept = kLongestStem - 16;
  while (kept > 0 && (static_cast<uint8_t>(name[kept]) & 0xC0) == 0x80) --kept;  // whole UTF-8 letters
  return fmt::format("{}~{:016x}.", name.substr(0, kept), checksum(name));
}

std::string_view tag_in(std::string_view name) {
  return name.substr(name.size() - kPartialSuffixBytes, Claim::kTagBytes);
}

std::vector<Path> partials_of(const Path& target) {
  const std::string start = partial_start(target);
  std::vector<Path> paths;
  for (const std::string& name : names_in(target.parent_path() / ".", start)) {
    const Path path = target.parent_path() / name;
    if (name.size() == start.size() + kPartialSuffixBytes && is_partial_name(name) && !is_spared(path))
      paths.push_back(path);
  }
  return paths;
}

// Beside the target, and short enough for any file system.
Path new_partial_path(const Path& target) {
  return target.parent_path() / fmt::format("{}{}{}", partial_start(target), Claim::new_tag(), kPartialEnding);
}

// Removes those that dead writers left, and tells whether a living one has the better right to the target.
bool clear_rival_partials(const Path& target, const Claim& own) {
  const std::string_view own_tag = tag_in(own.path());
  for (const Path& path : partials_of(target)) {
    const std::string_view tag = tag_in(path.native());
    if (tag == own_tag) continue;
    std::optional<Claim::Sighting> seen = Claim::look_at(path, tag);
    // Two that start together see each other. The one with the lower tag gives the other time to withdraw.
    for (int tries = 0; seen && seen->maker == Claim::Maker::alive; ++tries) {
      if (tag < own_tag || tries == 50) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      seen = Claim::look_at(path, tag);
    }
    if (seen && (seen->maker == Claim::Maker::dead ||
                 own.made() - seen->touched > (seen->is_empty ? kEmptyAbandonedSeconds : kAbandonedSeconds))) {
      ::unlink(path.c_str());
    }
  }
  return false;
}

}  // namespace

AtomicFile::AtomicFile(const Path& path, std::string_view magic) : role_(path) {
  const std::string name = path.string();
  if (name.empty()) fail<UsageError>("an output's name is empty; name a file");
  if (is_stream(path)) {
    file_ = open_stream_for_writing(path);
    return;
  }
  refuse_foreign_ending(path);
  struct stat earlier {};
  const bool exists = ::stat(name.c_str(), &earlier) == 0;
  if (!exists && errno != ENOENT) fail_system(name, "write it", errno);
  if (exists && S_ISDIR(earlier.st_mode)) fail_system(name, "write it", EISDIR);
  if (exists && ::access(name.c_str(), W_OK) != 0) fail_system(name, "replace it", errno);
  std::string start(6, '\0');
  if (exists && ::access(name.c_str(), R_OK) == 0) open_to_identify(path).read(start);
  if (start.starts_with("\x89SV") && !magic.starts_with(start))
    fail<UsageError>("{}: the output would replace a pack, a checkpoint or a model; choose another name", name);

  // Through a link, the file it points to is replaced and the link stays.
  target_ = follow_links(path);
  partial_ = std::make_unique<Claim>(new_partial_path(target_), name, kPartialHeartbeat);
  if (clear_rival_partials(target_, *partial_)) {
    fail(
        "{}: already being written by another shardvec; give each job's output its own name. "
        "To train one model with several tasks, launch shardvec-mpi",
        name);
  }
  file_ = partial_->file().duplicate(name);
  if (exists) ::fchmod(file_.descriptor(), earlier.st_mode & 0777);
}

uint64_t AtomicFile::free_bytes() const {
  struct statvfs disk {};
  if (::fstatvfs(file_.descriptor(), &disk) != 0 || disk.f_blocks == 0) return UINT64_MAX;
  return uint64_t{disk.f_bavail} * disk.f_frsize;
}

void AtomicFile::require_room(uint64_t bytes) const {
  if (!partial_) return;
  rlimit limit{};
  if (::getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes > limit.rlim_cur) fail_system(file_.name(), "write it", EFBIG);
  if (const uint64_t room = free_bytes(); bytes > room) {
    fail("{}: needs {}, but its disk has {} free; free some space, or choose another disk", file_.name(),
         format_bytes(bytes), format_bytes(room));
  }
}

void AtomicFile::sync() const {
  if (!partial_) return;
  if (::fsync(file_.descriptor()) != 0) fail_system(file_.name(), "write it", errno);
  FolderLock::require_held_around(target_);
}

void AtomicFile::replace_target() {
  role_.end();
  if (!partial_) return;
  if (::rename(partial_->path().c_str(), target_.c_str()) == 0) return;
  if (errno != ENOENT) fail_system(file_.name(), "replace it", errno);
  fail("{}: not written, because its temporary file {} was removed meanwhile; run again", file_.name(),
       partial_->path());
}

bool AtomicFile::is_in_place() const {
  struct stat own {};
  struct stat named {};
  return target_.empty() ||
         (::fstat(file_.descriptor(), &own) == 0 && ::stat(target_.c_str(), &named) == 0 && own.st_ino == named.st_ino);
}

void AtomicFile::commit() {
  sync();
  replace_target();
  if (std::exchange(partial_, nullptr)) sync_folder_of(target_);
}

void AtomicFile::commit_with(AtomicFile& companion) {
  sync();
  companion.sync();
  // Nothing comes between the renames, and the small file goes first: freeing a large one's blocks takes time.
  companion.replace_target();
  replace_target();
  for (AtomicFile* half : {&companion, this}) {
    if (std::exchange(half->partial_, nullptr)) sync_folder_of(half->target_);
  }
  // However two writers' renames fall, the last to finish sees a mixture.
  if (!is_in_place() || !companion.is_in_place()) {
    fail(
        "{} and {}: another job wrote them at the same moment, so they may not match; give each job's output its own "
        "name, and run again",
        file_.name(), companion.file_.name());
  }
}

void write_whole_file(const Path& path, std::string_view bytes) {
  AtomicFile output(path);
  output.write(bytes);
  output.commit();
}

bool is_partial_name(std::string_view name) {
  return name.size() > kPartialSuffixBytes && name.ends_with(kPartialEnding) && Claim::is_tag(tag_in(name));
}

void clear_all_partials(const Path& target) {
  for (const Path& path : partials_of(target)) ::unlink(path.c_str());
}

}  // namespace shardvec

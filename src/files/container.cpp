#include "files/container.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "files/guard.hpp"

namespace shardvec {
namespace {

constexpr size_t kMagicBytes = 8;
constexpr size_t kHeaderBytes = 48;
constexpr size_t kTableEntryBytes = 16;

// The same in every version, so that any release can tell a newer file from a damaged one.
struct Header {
  uint32_t version = 0;
  uint32_t sections = 0;
  uint64_t file_bytes = 0;  // 0 until the file is finished
  uint64_t directory_offset = 0;
  uint64_t directory_checksum = 0;
};

std::string encode(const ContainerKind& kind, const Header& header) {
  std::string bytes(kind.magic);
  put(bytes, header);
  put(bytes, checksum(bytes));
  return bytes;
}

std::string read_start(const File& file) {
  std::string start(std::min<uint64_t>(file.size(), kHeaderBytes), '\0');
  file.read_at(0, start);
  return start;
}

// One wrong byte or an early end still counts, so that such a file is called damaged and never read as text.
bool resembles(std::string_view start, const ContainerKind& kind) {
  if (start.size() < kMagicBytes) return !start.empty() && kind.magic.starts_with(start);
  // Counts the letters that differ, of which the kinds have three.
  return std::inner_product(kind.magic.begin(), kind.magic.end(), start.begin(), 0, std::plus(), std::not_equal_to()) <=
         1;
}

Header read_header(const File& file, const ContainerKind& kind) {
  const std::string& name = file.name();
  const std::string start = read_start(file);
  if (start.empty()) fail("{}: the file is empty, not a {}; make it again", name, kind.noun);
  if (!resembles(start, kind)) fail("{}: this is not a shardvec {}; check the path", name, kind.noun);
  if (start.size() < kHeaderBytes) fail("{}: the {} is truncated inside its header; copy it again", name, kind.noun);
  ByteReader reader(start, name);
  reader.take(kMagicBytes);
  const auto header = reader.get<Header>();
  reader.require(start == encode(kind, header) && header.version > 0, "the header's checksum differs");
  if (header.version > kind.version) {
    fail("{}: the {} has format version {}, newer than this shardvec reads ({}); upgrade shardvec", name, kind.noun,
         header.version, kind.version);
  }
  if (header.file_bytes == 0)
    fail("{}: the {} is unfinished, as its writer stopped early; make it again", name, kind.noun);
  if (file.size() < header.file_bytes) {
    fail("{}: the {} is truncated, with {} of its {} bytes; copy it again", name, kind.noun, format_count(file.size()),
         format_count(header.file_bytes));
  }
  reader.require(file.size() == header.file_bytes, "there are bytes after its end");
  reader.require(header.directory_offset >= kHeaderBytes && header.directory_offset <= header.file_bytes,
                 "the directory lies outside the file");
  return header;
}

}  // namespace

bool starts_with_magic(const Path& path, const ContainerKind& kind) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && resembles(read_start(open_to_identify(path)), kind);
}

ContainerWriter::ContainerWriter(const File& file, const ContainerKind& kind)
    : file_(file), kind_(kind), end_(kHeaderBytes) {
  if (!file.is_regular())
    fail<UsageError>("{}: a {} must be written to a regular file; name one", file.name(), kind.noun);
  file_.write_at(0, encode(kind_, {.version = kind_.version}));
}

void ContainerWriter::add_sections(std::span<const std::string_view> sections, unsigned threads) {
  std::vector<Section> placed;
  for (const std::string_view bytes : sections)
    placed.push_back({std::exchange(end_, end_ + bytes.size()), bytes.size(), 0});
  parallel_for(sections.size(), threads, [&](size_t index) {
    file_.write_at(placed[index].offset, sections[index]);
    placed[index].checksum = checksum(sections[index]);
  });
  for (const Section& section : placed) {
    put(section_table_, section.bytes);
    put(section_table_, section.checksum);
  }
}

void ContainerWriter::finish(std::string_view description) {
  const std::string directory = section_table_ + std::string(description);
  file_.write_at(end_, directory);
  file_.write_at(0, encode(kind_, {.version = kind_.version,
                                   .sections = static_cast<uint32_t>(section_table_.size() / kTableEntryBytes),
                                   .file_bytes = end_ + directory.size(),
                                   .directory_offset = end_,
                                   .directory_checksum = checksum(directory)}));
}

Container::Container(const File& file, const ContainerKind& kind) : file_(file) {
  const Header header = read_header(file, kind);
  version_ = header.version;
  std::string directory(header.file_bytes - header.directory_offset, '\0');
  file.read_at(header.directory_offset, directory);
  ByteReader reader(directory, file.name());
  reader.require(checksum(directory) == header.directory_checksum, "the directory's checksum differs");
  uint64_t offset = kHeaderBytes;
  for (uint32_t index = 0; index < header.sections; ++index) {
    const auto bytes = reader.get<uint64_t>();
    reader.require(bytes <= header.directory_offset - offset, "a section lies outside the file");
    sections_.push_back({offset, bytes, reader.get<uint64_t>()});
    offset += bytes;
  }
  reader.require(offset == header.directory_offset, "the sections do not fill the file");
  description_ = reader.take(reader.remaining());
}

void Container::check(size_t section, std::string_view bytes) const {
  if (checksum(bytes) == sections_[section].checksum) return;
  fail_damaged(file_.name(), fmt::format("the checksum of the section at byte {} differs", sections_[section].offset));
}

std::string_view Container::read(size_t section, std::span<char> buffer) const {
  if (sections_[section].bytes > buffer.size()) fail_damaged(file_.name(), "a section is too large");
  buffer = buffer.first(sections_[section].bytes);
  file_.read_at(sections_[section].offset, buffer);
  check(section, as_bytes(buffer));
  return as_bytes(buffer);
}

std::string Container::read(size_t section) const {
  std::string bytes(sections_[section].bytes, '\0');
  read(section, bytes);
  return bytes;
}

}  // namespace shardvec

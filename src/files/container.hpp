// The envelope of packs, checkpoints and models: a header, checksummed sections, a directory. See docs/formats.md.
#pragma once

#include <vector>

#include "files/file.hpp"

namespace shardvec {

struct ContainerKind {
  std::string_view magic;  // eight bytes
  uint32_t version;
  std::string_view noun;
};

struct Section {
  uint64_t offset;
  uint64_t bytes;
  uint64_t checksum;
};

// False for anything that cannot be read twice, such as a pipe.
bool starts_with_magic(const Path& path, const ContainerKind& kind);

class ContainerWriter {
 public:
  ContainerWriter(const File& file, const ContainerKind& kind);
  void add_sections(std::span<const std::string_view> sections, unsigned threads);
  uint64_t size() const { return end_; }
  // The description is the format's own index.
  void finish(std::string_view description);

 private:
  const File& file_;
  ContainerKind kind_;
  std::string section_table_;
  uint64_t end_;
};

// Reads the header and the directory, and tells apart a foreign, unfinished, newer, truncated and damaged file.
class Container {
 public:
  Container(const File& file, const ContainerKind& kind);

  uint32_t version() const { return version_; }
  const std::vector<Section>& sections() const { return sections_; }
  const std::string& description() const { return description_; }

  // Threads may call these at once. Both throw if the checksum differs.
  void check(size_t section, std::string_view bytes) const;
  std::string_view read(size_t section, std::span<char> buffer) const;
  std::string read(size_t section) const;

 private:
  const File& file_;
  uint32_t version_ = 0;
  std::vector<Section> sections_;
  std::string description_;
};

}  // namespace shardvec

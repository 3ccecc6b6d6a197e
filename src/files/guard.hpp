// Keeps a file from being two outputs at once, or an input and an output, whatever its names and whichever is opened
// first. File::open and AtomicFile report here, so no command has to. Threads may call anything at once.
#pragma once

#include <optional>

#include "files/file.hpp"

namespace shardvec {

// The device and inode of a regular file, since only that has something to lose.
using FileId = std::pair<uint64_t, uint64_t>;
std::optional<FileId> file_id(int descriptor);

// For a program that runs one command: any word that its user typed. From the first call on, no output may replace a
// typed file that is read, and no file is read while an output is to replace it. A library's caller may well load a
// file and save over it, so the library names its inputs one call at a time, with guard_outputs.
void note_typed(const std::string& word);
// Standard output carries `what`, so no other output may go there.
void reserve_standard_output(std::string what);
// It may be met among the inputs, but is not read as one.
void allow_replacing(const Path& output);

// Throws a UsageError if an output is one of the inputs, under any name.
void guard_outputs(std::span<const Path> outputs, std::span<const std::string> inputs);
// An input that is named like a temporary file is never cleared.
bool is_spared(const Path& path);

// Throws a UsageError if the file is an output.
void note_input(const File& file);
// To see what kind of file it is, which does not make it an input.
File open_to_identify(const Path& path);

// Lasts while an output is open. Throws if the file is an input or another output.
class OutputRole {
 public:
  explicit OutputRole(const Path& output);
  OutputRole(const OutputRole&) = delete;
  OutputRole& operator=(const OutputRole&) = delete;
  ~OutputRole() { end(); }

  void end() noexcept;
};

}  // namespace shardvec

// Outputs that are written through as they stand, and never replaced: descriptors, pipes and devices.
#pragma once

#include <optional>

#include "files/file.hpp"

namespace shardvec {

// The end of a chain of links, or the descriptor on the way there, such as /proc/self/fd/2 for /dev/stderr.
Path follow_links(Path path);
// For "-", /dev/stdout, /dev/fd/3, /proc/self/fd/3 and links to them.
std::optional<int> descriptor_named(const Path& output);

bool is_stream(const Path& output);
// Under any name, including that of the file to which the shell has sent it.
bool is_standard_output(const Path& output);
// Shares the descriptor's position, so what its file holds already stays.
File open_stream_for_writing(const Path& output);

// Whether it can be written at any position without harm to other bytes, as a pack needs.
bool is_blank_file(const File& file);

}  // namespace shardvec

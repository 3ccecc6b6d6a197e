#include "corpus_tools/input/sources.hpp"

#include "core/error.hpp"

namespace shardvec {
namespace {

constexpr size_t kMaxArchiveDepth = 4;

}  // namespace

bool Sources::take_member(Archive& archive, bool is_included_whole, uint64_t memory) {
  Source member = {archive.open_member(), archive.member_path(), false};
  member.is_included = filter_.includes(member.path) || is_included_whole;
  if (is_hidden(member.path) || filter_.excludes(member.path) || (archive.member_is_link() && !member.is_included)) {
    notes_.add("excluded_files", 1, [&] { return member.stream->name(); });
    return false;
  }
  if (archive.member_is_link()) {
    notes_.add("unreadable_files", 1, [&] { return member.stream->name() + ": it is only a link"; });
    return false;
  }
  member.memory = memory + archive.member_memory() + decoder_memory(*member.stream);
  found_ = std::move(member);
  return true;
}

bool Sources::find_next() {
  const InputFile& file = *part_.file;
  const bool is_first = !std::exchange(has_started_, true);
  if (is_first && part_.member) {
    auto& [archive, members_passed] = part_.cursor;
    if (!archive) archive = std::make_unique<Archive>(open_stream(file.path, part_.meter));
    while (part_.is_ahead() && archive->next()) ++members_passed;
    return !part_.is_ahead() && take_member(*archive, file.is_included && !file.was_named, 0);
  }
  if (is_first) {
    found_ = {open_stream(file.path, part_.meter), file.path, file.was_named, file.is_included};
    found_.memory = decoder_memory(*found_.stream);
    return true;
  }
  while (!archives_.empty()) {
    const OpenArchive& open = archives_.back();
    if (!open.archive->next()) {
      if (open.archive->unnoticed_links() > 0)
        fail("{}: only this zip's end tells its links from its texts; give it as a file of its own",
             open.archive->name());
      archives_.pop_back();
    } else if (take_member(*open.archive, open.is_included_whole, open.memory)) {
      return true;
    }
  }
  return false;
}

std::optional<Source> Sources::open_found() {
  Source source = found_;
  const std::string name = std::exchange(found_.stream, nullptr)->name();
  bool holds_files = false;
  try {
    source.stream = decompress(source.stream, part_.pool);
    holds_files = is_archive(*source.stream);
  } catch (const Error& error) {
    // Damage inside an archive may be the archive's own.
    if (source.is_included || part_.member || !archives_.empty()) throw;
    notes_.add("unreadable_files", 1, [&] { return error.what(); });
  }
  if (holds_files) {
    if (archives_.size() + (part_.member ? 1 : 0) == kMaxArchiveDepth) {
      fail("{}: archives are nested more than {} deep; unpack the outer one", name, kMaxArchiveDepth);
    }
    auto archive = std::make_unique<Archive>(std::move(source.stream));
    const uint64_t memory = source.memory + archive->memory();
    archives_.push_back({std::move(archive), source.is_included && !source.was_named, memory});
  } else if (source.is_included) {
    return source;
  } else {
    notes_.add("excluded_files", 1, [&] { return name; });
  }
  return std::nullopt;
}

}  // namespace shardvec

#include "corpus_tools/input/sources.hpp"

#include "core/error.hpp"

namespace shardvec {
namespace {

constexpr size_t kMaxArchiveDepth = 4;

}  // namespace

Sources::Sources(const InputFile& file, std::shared_ptr<InputMeter> meter, PathFilter& filter, Notes& notes)
    : file_(file), meter_(std::move(meter)), filter_(filter), notes_(notes) {}

Sources::Sources(const InputFile& file, Archive& archive, PathFilter& filter, Notes& notes)
    : file_(file), outermost_(&archive), filter_(filter), notes_(notes) {}

bool Sources::take_member(Archive& archive, bool is_included_whole, uint64_t memory) {
  Source member = {archive.open_member(), archive.member_path(), false};
  const bool is_included = filter_.includes(member.path) || is_included_whole;
  if (is_hidden(member.path) || filter_.excludes(member.path) || (archive.member_is_link() && !is_included)) {
    notes_.add(Note::excluded_file, 1, [&] { return member.stream->name(); });
    return false;
  }
  if (archive.member_is_link()) {
    notes_.add(Note::unreadable_file, 1, [&] { return member.stream->name() + ": it is only a link"; });
    return false;
  }
  memory += archive.member_memory() + decoder_memory(*member.stream);
  found_ = {std::move(member), is_included, memory};
  return true;
}

bool Sources::find_next() {
  if (!std::exchange(has_started_, true)) {
    if (outermost_ != nullptr) return take_member(*outermost_, file_.is_included && !file_.was_named, 0);
    found_ = {{open_stream(file_.path, meter_), file_.path, file_.was_named}, file_.is_included};
    found_.memory = decoder_memory(*found_.source.stream);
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

bool Sources::decompress_found() {
  StreamPointer& stream = found_.source.stream;
  try {
    stream = decompress(std::move(stream));
    return is_archive(*stream);
  } catch (const Error& error) {
    // Damage inside an archive may be the archive's own.
    if (found_.is_included || outermost_ != nullptr || !archives_.empty()) throw;
    notes_.add(Note::unreadable_file, 1, [&] { return error.what(); });
    return false;
  }
}

std::optional<Source> Sources::open_found() {
  const std::string name = found_.source.stream->name();
  const bool holds_files = decompress_found();
  Source source = std::move(found_.source);
  if (holds_files) {
    if (archives_.size() + (outermost_ != nullptr ? 1 : 0) == kMaxArchiveDepth) {
      fail("{}: archives are nested more than {} deep; unpack the outer one", name, kMaxArchiveDepth);
    }
    auto archive = std::make_unique<Archive>(std::move(source.stream));
    const uint64_t memory = found_.memory + archive->memory();
    archives_.push_back({std::move(archive), found_.is_included && !source.was_named, memory});
  } else if (found_.is_included) {
    return source;
  } else {
    notes_.add(Note::excluded_file, 1, [&] { return name; });
  }
  return std::nullopt;
}

}  // namespace shardvec

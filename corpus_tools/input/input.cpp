#include "corpus_tools/input.hpp"

#include <fmt/ranges.h>

#include "core/error.hpp"
#include "corpus_tools/input/encoding.hpp"
#include "corpus_tools/input/sources.hpp"
#include "corpus_tools/strings.hpp"

namespace shardvec {
namespace {

std::shared_ptr<InputMeter> usual_meter(const Path& path) {
  return std::make_shared<InputMeter>(path == "-" ? "standard input" : path.string(), ReadSettings().max_expansion);
}

bool next_visible(Archive& archive) {
  while (archive.next()) {
    if (!archive.member_is_link() && !is_hidden(archive.member_path())) return true;
  }
  return false;
}

[[noreturn]] void fail_choice(const std::string& name, std::span<const std::string> members) {
  constexpr size_t kMostShown = 10;
  if (members.empty()) fail("{}: the archive holds no file; check that it is the right one", name);
  fail("{}: the archive holds several files ({}{}); unpack the one that you want, and name that", name,
       fmt::join(members.first(std::min(members.size(), kMostShown)), ", "), members.size() > kMostShown ? "..." : "");
}

std::string choose_member(Archive archive, const FileChoice& preferred) {
  std::vector<std::string> members;
  while (next_visible(archive)) members.push_back(archive.member_path());
  if (members.size() == 1) return members[0];
  if (!preferred || std::ranges::count_if(members, preferred) != 1) fail_choice(archive.name(), members);
  return *std::ranges::find_if(members, preferred);
}

// The first wanted member, which at its end proves to have been the only one, or throws.
class OnlyMember : public Stream {
 public:
  OnlyMember(StreamPointer source, FileChoice wanted)
      : Stream(source->name()), archive_(std::move(source)), wanted_(std::move(wanted)) {
    if (!next_wanted()) fail_choice(name(), members_);
    member_ = decompress(archive_.open_member());
  }

 private:
  bool next_wanted() {
    while (next_visible(archive_)) {
      members_.push_back(archive_.member_path());
      if (!wanted_ || wanted_(members_.back())) return true;
    }
    return false;
  }

  size_t produce(std::span<char> buffer) override {
    const size_t got = member_->read(buffer);
    if (got < buffer.size() && !std::exchange(is_checked_, true) && next_wanted()) fail_choice(name(), members_);
    return got;
  }

  Archive archive_;
  FileChoice wanted_;
  std::vector<std::string> members_;
  StreamPointer member_;
  bool is_checked_ = false;
};

StreamPointer open_content(const Path& path, const FileChoice& preferred) {
  StreamPointer stream = decompress(open_stream(path, usual_meter(path)));
  if (!is_archive(*stream)) return stream;
  // A pipe cannot be listed first.
  if (std::error_code ignored; path == "-" || !std::filesystem::is_regular_file(path, ignored)) {
    return std::make_unique<OnlyMember>(std::move(stream), preferred);
  }
  const std::string chosen = choose_member(Archive(std::move(stream)), preferred);
  return std::make_unique<OnlyMember>(decompress(open_stream(path, usual_meter(path))),
                                      [chosen](std::string_view member) { return member == chosen; });
}

std::string read_as_text(StreamPointer bytes) {
  const StreamPointer stream = unify_line_ends(decode(std::move(bytes), ""));
  std::string text;
  for (std::string_view piece; !(piece = stream->peek_some()).empty(); stream->skip(piece.size())) {
    if (piece.find('\0') != kNowhere) fail("{}: this is not a text file; save it as plain text", stream->name());
    text.append(piece);
  }
  repair_utf8(text);
  return text;
}

}  // namespace

FileChoice ending_in(std::vector<std::string> endings) {
  return [endings = std::move(endings)](std::string_view path) {
    std::string name = ascii_lower(path);
    for (const std::string_view codec : {".gz", ".zst", ".zstd", ".bz2", ".xz", ".lz4"}) {
      if (name.ends_with(codec)) name.resize(name.size() - codec.size());
    }
    return std::ranges::any_of(endings, [&](const std::string& ending) { return name.ends_with(ending); });
  };
}

std::unique_ptr<ByteSource> open_decompressed(const Path& path, const FileChoice& preferred) {
  return open_content(path, preferred);
}

std::string read_text_file(const Path& path, const FileChoice& preferred) {
  return read_as_text(open_content(path, preferred));
}

std::vector<NamedText> read_text_files(const Path& path, const FileChoice& wanted) {
  Notes ignored;
  InputFiles inputs(std::vector{path.string()}, {}, ignored);
  std::vector<NamedText> texts;
  for (const InputFile& file : inputs.files()) {
    for (Sources sources(file, usual_meter(file.path), inputs.filter(), ignored); sources.find_next();) {
      std::optional<Source> source = sources.open_found();
      if (source && (source->was_named || !wanted || wanted(source->path))) {
        texts.push_back({source->stream->name(), source->path, read_as_text(std::move(source->stream))});
      }
    }
  }
  return texts;
}

std::vector<std::string> read_word_list(const Path& path) {
  const std::string text = read_text_file(path);
  std::vector<std::string> words;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view word = trim(take_until(rest, '\n'));
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

}  // namespace shardvec

#include "text/text_files.hpp"

#include <fmt/ranges.h>

#include "core/error.hpp"
#include "text/input/archive.hpp"
#include "text/input/encoding.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

StreamPointer open_unpacked(const Path& path) {
  return decompress(open_stream(path, std::make_shared<InputMeter>(path, InputMeter::kUsualRatio)));
}

// Hidden members and links are passed over. The others that it meets are added to `members`.
bool next_wanted(Archive& archive, const FileChoice& wanted, std::vector<std::string>& members) {
  while (archive.next()) {
    if (archive.member_is_link() || is_hidden(archive.member_path())) continue;
    members.push_back(archive.member_path());
    if (!wanted || wanted(members.back())) return true;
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
  while (next_wanted(archive, {}, members)) continue;
  if (members.size() == 1) return members[0];
  if (!preferred || std::ranges::count_if(members, preferred) != 1) fail_choice(archive.name(), members);
  return *std::ranges::find_if(members, preferred);
}

// The first wanted member, which at its end proves to have been the only one, or throws.
StreamPointer only_member(const StreamPointer& source, const FileChoice& wanted) {
  const auto archive = std::make_shared<Archive>(source);
  std::vector<std::string> members;
  if (!next_wanted(*archive, wanted, members)) fail_choice(archive->name(), members);
  const StreamPointer member = decompress(archive->open_member());
  return std::make_shared<Stream>(archive->name(), [=, is_checked = false](std::span<char> buffer) mutable {
    const size_t got = member->read(buffer);
    if (got < buffer.size() && !std::exchange(is_checked, true) && next_wanted(*archive, wanted, members))
      fail_choice(archive->name(), members);
    return got;
  });
}

std::string read_as_text(StreamPointer bytes, const std::optional<std::string>& encoding) {
  const StreamPointer stream = unify_line_ends(decode(std::move(bytes), encoding.value_or("")));
  std::string text;
  // A zero byte ends the reading of a large file that is no text.
  for (std::string_view piece; piece.find('\0') == kNowhere && !(piece = stream->peek_some()).empty();) {
    text.append(piece);
    stream->skip(piece.size());
  }
  const StrayBytes strays = blank_stray_bytes(text);
  if (strays.count == 0) return text;
  if (is_among(text.substr(0, 4), {"PAR1", "ARRO", "PK\3\4"}))
    fail("{}: is a workbook, or a Parquet or Feather file; save the table as CSV", stream->name());
  fail("{}:{}: {}; save the file as plain text in UTF-8{}", stream->name(),
       1 + count_lines(text.substr(0, strays.first_offset)), StrayBytes::cause(encoding.value_or("")),
       encoding ? ", or name its encoding with ⟦encoding⟧" : ", since ⟦encoding⟧ does not apply to it");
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

StreamPointer open_decompressed(const Path& path, const FileChoice& preferred) {
  StreamPointer stream = open_unpacked(path);
  if (!is_archive(*stream)) return stream;
  // A pipe cannot be listed first.
  if (std::error_code ignored; path == "-" || !is_regular_file(path, ignored)) return only_member(stream, preferred);
  const std::string chosen = choose_member(Archive(std::move(stream)), preferred);
  return only_member(open_unpacked(path), [chosen](std::string_view member) { return member == chosen; });
}

bool is_read_me(std::string_view path) {
  const std::string name = ascii_lower(Path(path).filename().string());
  return name.starts_with("readme") || name.starts_with("licen") || name.starts_with("copying");
}

bool is_hidden(const Path& path) {
  return std::ranges::any_of(path, [](const Path& part) {
    return (part.native().starts_with('.') && part != "." && part != "..") || part == "__MACOSX";
  });
}

std::string read_text_file(const Path& path, const std::optional<std::string>& encoding, const FileChoice& preferred) {
  return read_as_text(open_decompressed(path, preferred), encoding);
}

std::vector<NamedText> read_text_files(const Path& path, const std::string& encoding, const FileChoice& wanted) {
  std::vector<NamedText> texts;
  if (std::error_code error; is_directory(path, error)) {
    std::filesystem::recursive_directory_iterator entry(path, error);
    for (; !error && entry != end(entry); entry.increment(error)) {
      const std::string file = entry->path();
      if (wanted(file) && !is_hidden(entry->path().lexically_relative(path)))
        texts.push_back({file, file, read_text_file(file, encoding)});
    }
    if (error) fail_system(path.string(), "list it", error.value());
  } else if (StreamPointer stream = open_unpacked(path); !is_archive(*stream)) {
    texts.push_back({stream->name(), path, read_as_text(std::move(stream), encoding)});
  } else {
    std::vector<std::string> members;
    for (Archive archive(std::move(stream)); next_wanted(archive, wanted, members);) {
      StreamPointer member = decompress(archive.open_member());
      texts.push_back({member->name(), archive.member_path(), read_as_text(std::move(member), encoding)});
    }
  }
  std::ranges::sort(texts, {}, &NamedText::path);
  return texts;
}

}  // namespace shardvec

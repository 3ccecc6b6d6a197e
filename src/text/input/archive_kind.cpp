#include <algorithm>
#include <array>

#include "text/input/archive.hpp"

namespace shardvec {
namespace {

bool is_tar(Stream& stream) {
  using namespace std::string_view_literals;
  constexpr size_t kMagicAt = 257;
  const std::string_view head = stream.peek(512);
  return head.size() >= 512 && (head.substr(kMagicAt, 6) == "ustar\0"sv || head.substr(kMagicAt, 8) == "ustar  \0"sv);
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

bool is_zip(Stream& stream) {
  const std::string_view head = stream.peek(4);
  return head.starts_with("PK\3\4") || head.starts_with("PK\5\6");
}

bool is_archive(Stream& stream) { return is_zip(stream) ? !is_office_document(stream) : is_tar(stream); }

}  // namespace shardvec

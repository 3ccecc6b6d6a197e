// WikiExtractor's output: a document is a <doc> block.
#include "corpus_tools/records/documents.hpp"
#include "text/markup.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

constexpr std::string_view kClosing = "</doc>";

std::string_view attribute(std::string_view tag, std::string_view opening) {
  const size_t at = tag.find(opening);
  if (at == kNowhere) return {};
  tag.remove_prefix(at + opening.size());
  return take_until(tag, '"');
}

class DocBlocks : public RecordFormat {
 public:
  size_t whole_records(std::string_view text) const override {
    const size_t last = text.rfind(kClosing);
    return last == kNowhere ? 0 : last + kClosing.size();
  }

  void extract(std::string_view text, Documents& documents) const override {
    while (!(text = trim(text)).empty()) {
      const std::string_view block = text.substr(0, text.find("\n<doc "));
      const size_t body = block.find('>');
      const size_t closing = block.find(kClosing);
      if (!block.starts_with("<doc") || closing == kNowhere || body > closing) {
        documents.malformed(block, "the text is not between <doc> and </doc>");
        text.remove_prefix(block.size());
        continue;
      }
      documents.begin(block);
      documents.add(without_title(block.substr(0, closing), body + 1), true);
      documents.end();
      text.remove_prefix(closing + kClosing.size());
    }
  }

 private:
  // The title is repeated on the first line, where the JSON form of the same article has none.
  static std::string_view without_title(std::string_view block, size_t body) {
    // The title may hold a ">", and the tag has its line to itself.
    const std::string_view first_line = block.substr(0, block.find('\n'));
    if (first_line.ends_with("\">")) body = first_line.size();
    const std::string_view text = trim(block.substr(body));
    std::string_view rest = text;
    const std::string title = without_entities(attribute(block.substr(0, body), " title=\""));
    return without_entities(take_until(rest, '\n')) == title ? rest : text;
  }
};

}  // namespace

FormatPointer wikiextractor_format() { return std::make_unique<DocBlocks>(); }

}  // namespace shardvec

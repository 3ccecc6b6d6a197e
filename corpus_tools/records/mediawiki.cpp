// A raw dump of Wikipedia, or of any MediaWiki: a document is an article's prose.
#include "corpus_tools/records/format.hpp"
#include "text/strings.hpp"
#include "text/wiki/dump_xml.hpp"

namespace shardvec {
namespace {

// XML escapes every "<" of the text, so these are tags wherever they stand.
constexpr std::string_view kPageStart = "<page>";
constexpr std::string_view kPageEnd = "</page>";
constexpr std::string_view kSiteEnd = "</siteinfo>";
constexpr std::string_view kDumpEnd = "</mediawiki>";

size_t cut_pages(std::string_view text) {
  const size_t last = text.rfind(kPageEnd);
  return last == kNowhere ? 0 : last + kPageEnd.size();
}

// Up to the start or the end of a page, whichever comes first.
std::string_view first_part_of_dump(std::string_view text) {
  for (size_t at = 0; (at = text.find('<', at + 1)) != kNowhere;) {
    if (text.substr(at).starts_with(kPageStart)) return text.substr(0, at);
    if (text.substr(at).starts_with(kPageEnd)) return text.substr(0, at + kPageEnd.size());
  }
  return text;
}

// A dump's head or its end, or both where dumps were joined.
bool is_between_pages(std::string_view text) {
  if (text.starts_with(kDumpEnd)) text = trim(text.substr(kDumpEnd.size()));
  if (text.empty()) return true;
  return is_mediawiki(text) && (text.ends_with(kSiteEnd) || text.rfind('<') == text.find("<mediawiki"));
}

class Articles {
 public:
  Articles(WikiNamespaces namespaces, Fields& fields) : namespaces_(std::move(namespaces)), fields_(fields) {}

  void extract(std::string_view text, Documents& documents) const {
    const std::string_view end = text.substr(text.size());
    const bool is_cut_short = documents.ends_file() && !trim(text).ends_with(kDumpEnd);
    while (!(text = trim(text)).empty()) {
      const std::string_view record = first_part_of_dump(text);
      text.remove_prefix(record.size());
      if (is_cut_short && text.empty() && !record.ends_with(kPageEnd)) break;
      if (record.starts_with(kPageStart)) {
        add_page(record, documents);
      } else if (!is_between_pages(trim(record))) {
        documents.malformed(record, "the text is not between <page> and </page>");
      }
    }
    if (is_cut_short) documents.malformed(end, "the dump has no </mediawiki>, so the file may be truncated");
  }

 private:
  void add_page(std::string_view record, Documents& documents) const {
    documents.check_size(record);
    std::string fault;
    const std::optional<WikiPage> page = parse_page(record, namespaces_, fault);
    if (!page) return documents.malformed(record, fmt::format("the page is not well-formed XML ({})", fault));
    if (!page->is_article) return documents.note("other_pages", record, page->title);
    const auto values_of = [&](size_t field) -> std::vector<std::string> {
      const std::string& name = fields_.filter_fields()[field];
      if (!is_among(name, {"title", "id", "timestamp"})) return {};
      return {name == "title" ? page->title : name == "id" ? page->id : page->timestamp};
    };
    if (!fields_.accepts(record, documents, values_of)) return;
    const WikiProse prose = prose_of_wikitext(page->wikitext, namespaces_);
    if (prose.is_broken) documents.note("broken_articles", record, page->title);
    documents.begin(record);
    documents.add(prose.text);
    documents.end();
  }

  WikiNamespaces namespaces_;
  Fields& fields_;
};

}  // namespace

bool is_mediawiki(std::string_view head) {
  head = trim(head);
  if (head.starts_with("<?xml")) take_until(head, '>');
  return trim(head).starts_with("<mediawiki");
}

RecordFormat mediawiki_format(const std::string& name, std::string_view head, Fields& fields) {
  std::optional<WikiNamespaces> namespaces = WikiNamespaces();
  std::string fault;
  if (const size_t start = head.find("<siteinfo>"); start != kNowhere) {
    const size_t end = std::min(head.find(kSiteEnd, start), head.size());
    namespaces = parse_siteinfo(head.substr(start, end + kSiteEnd.size() - start), fault);
  }
  if (!namespaces) fail("{}: its <siteinfo> is not well-formed XML ({}); download the dump again", name, fault);
  const auto articles = std::make_shared<const Articles>(std::move(*namespaces), fields);
  return {cut_pages, std::bind_front(&Articles::extract, articles), true};
}

}  // namespace shardvec

// COCA, COHA and their sister corpora: a document runs from one "@@id" to the next.
#include "corpus_tools/records/documents.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

// Early editions write "##" for "@@".
bool is_text_id(std::string_view piece) {
  return piece.size() > 2 && (piece.starts_with("@@") || piece.starts_with("##")) &&
         std::ranges::all_of(piece.substr(2), is_digit);
}

// Removed words, paragraphs, headings, speakers and repeated passages. No window should span any of them.
bool is_break(std::string_view piece) {
  return piece == "@" || piece == "<p>" || piece == "<P>" || piece == "<h>" || piece.starts_with("@!") ||
         piece.starts_with("@qwx");
}

std::string_view first_piece(std::string_view text) { return {text.begin(), std::ranges::find_if(text, is_blank)}; }

class CocaTexts : public RecordFormat {
 public:
  size_t whole_records(std::string_view text) const override { return cut_at_space(text); }

  void extract(std::string_view text, Documents& documents) const override {
    documents.begin(text.substr(0, 0));
    size_t added = 0;
    for (size_t at = 0; at < text.size(); ++at) {
      if ((text[at] != '@' && text[at] != '<' && text[at] != '#') || (at > 0 && !is_blank(text[at - 1]))) continue;
      const std::string_view piece = first_piece(text.substr(at));
      if (!is_text_id(piece) && !is_break(piece)) continue;
      documents.add(text.substr(added, at - added), true);
      documents.note(Note::coca_mark, piece);
      added = at + piece.size();
      documents.end_sentence();
      if (!is_text_id(piece)) continue;
      documents.end();
      documents.begin(piece);
    }
    documents.add(text.substr(added), true);
  }
};

}  // namespace

std::string_view advice_on_coca(std::string_view head, std::string_view path) {
  const std::string name = ascii_lower(path.substr(path.rfind('/') + 1));
  head = trim(head);
  const std::string_view first_line = take_until(head, '\n');
  const auto tabs = std::ranges::count(first_line, '\t');
  const std::string first_cell = ascii_lower(first_piece(first_line));
  const bool is_keyed = first_cell == "wordid" || first_cell == "textid" || std::ranges::all_of(first_cell, is_digit);
  const auto is_named = [&](std::string_view part) { return name.find(part) != kNowhere; };
  if (is_keyed && ((tabs >= 3 && (is_named("lexicon") || is_named("sources"))) || (tabs > 0 && is_named("subgenre")))) {
    return "it looks like COCA's table of words or of sources, which is not its text; if it is text, give ⟦text-field⟧ "
           "or ⟦input-format⟧ lines";
  }
  const bool is_token_a_line = is_text_id(first_cell) && std::ranges::count(take_until(head, '\n'), '\t') >= 2;
  if (is_token_a_line || (tabs >= 2 && is_keyed && (name.starts_with("wlp_") || name.starts_with("db_")))) {
    return "it looks like COCA's wlp or db form, which has a token a line; pack the `text` download instead, or give "
           "⟦input-format⟧ lines";
  }
  return {};
}

FoundRecords find_coca(std::string_view head, bool is_coca) {
  std::string_view text = trim(head);
  // Some files open with the heading "textID text", and dashes under it.
  for (const std::string_view heading : {"textID", "--"}) {
    if (!text.starts_with(heading)) break;
    take_until(text, '\n');
    text = trim(text);
  }
  // Markdown starts with "##" too.
  const bool has_marks = text.starts_with('@') || text.find(" @ @ @ ") != kNowhere || text.find(" <p> ") != kNowhere;
  const bool has_id = is_text_id(first_piece(text));
  if (!is_coca && !(has_id && has_marks)) return {};
  return {std::make_unique<CocaTexts>(), has_id ? static_cast<size_t>(text.data() - head.data()) : 0};
}

}  // namespace shardvec

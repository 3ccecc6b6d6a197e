// Three passes, in the order in which MediaWiki reads: what hides text, then links and styles, then lines.
// None recurses or looks back: what proves to be unwanted is always at the end of the output, and is cut off.
#include "text/wiki/wikitext.hpp"

#include <array>
#include <set>

#include "text/input/encoding.hpp"
#include "text/spelling/unicode.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

constexpr size_t kLongestTitle = 255;

class CharacterSet {
 public:
  constexpr explicit CharacterSet(std::string_view members) {
    for (const char member : members) has_[static_cast<uint8_t>(member)] = true;
  }
  // Removes the text before its first member, and returns that.
  std::string_view take_before(std::string_view& text) const {
    size_t size = 0;
    while (size < text.size() && !has_[static_cast<uint8_t>(text[size])]) ++size;
    return std::exchange(text, text.substr(size)).substr(0, size);
  }

 private:
  std::array<bool, 256> has_ = {};
};

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool holds_no_prose(std::string_view tag) {
  return is_among(
      tag,
      {"ref",   "references",  "math",     "chem",         "ce",           "gallery",  "imagemap",        "timeline",
       "score", "graph",       "hiero",    "mapframe",     "maplink",      "source",   "syntaxhighlight", "pre",
       "table", "includeonly", "inputbox", "categorytree", "templatedata", "indicator"});
}

// Drops comments, templates, and the elements that hold no prose.
class HiddenPass {
 public:
  HiddenPass(std::string_view text, bool& is_broken) : rest_(text), is_broken_(is_broken) {}

  std::string run() {
    static constexpr CharacterSet kMarks("<{}");
    while (output_.append(kMarks.take_before(rest_)), !rest_.empty()) {
      if (take_prefix(rest_, "<!--")) {
        const size_t end = rest_.find("-->");
        is_broken_ |= end == kNowhere;
        rest_.remove_prefix(end == kNowhere ? rest_.size() : end + 3);
      } else if (take_prefix(rest_, "{{")) {
        templates_.push_back(output_.size());
      } else if (!templates_.empty() && take_prefix(rest_, "}}")) {
        if (output_[templates_.back()] == '{') take_prefix(rest_, "}");  // a {{{parameter}}}
        output_.resize(templates_.back());
        templates_.pop_back();
        output_ += ' ';
      } else if (rest_[0] != '<' || !take_element()) {
        output_ += rest_[0];
        rest_.remove_prefix(1);
      }
    }
    // The text of an unclosed template stays, as on the page.
    is_broken_ |= !templates_.empty();
    return std::move(output_);
  }

 private:
  bool take_element() {
    const std::string name =
        ascii_lower({rest_.begin() + 1, std::find_if_not(rest_.begin() + 1, rest_.end(), is_letter)});
    if (name != "nowiki" && !holds_no_prose(name)) return false;
    const size_t end = rest_.find_first_of("<>", 1);
    if (end == kNowhere || rest_[end] != '>') return false;
    const bool is_empty = rest_[end - 1] == '/';
    rest_.remove_prefix(end + 1);
    const std::string_view content = is_empty ? "" : take_content(name);
    if (name != "nowiki") {
      output_ += ' ';
      return true;
    }
    // As entities, these pass for plain text until the very end.
    for (const char letter : content) {
      const bool is_mark = std::string_view("[]{}<|'=*:!_").find(letter) != kNowhere;
      is_mark ? output_ += "&#" + std::to_string(letter) + ";" : output_ += letter;
    }
    return true;
  }

  // Takes the closing tag too. Nothing if there is none.
  std::string_view take_content(const std::string& name) {
    for (size_t at = 0; !unclosed_.contains(name) && (at = rest_.find("</", at)) != kNowhere; at += 2) {
      if (ascii_lower(rest_.substr(at + 2, name.size())) != name) continue;
      const size_t end = rest_.find_first_not_of(" \n", at + 2 + name.size());
      if (end != kNowhere && rest_[end] == '>') return std::exchange(rest_, rest_.substr(end + 1)).substr(0, at);
    }
    unclosed_.insert(name);
    is_broken_ = true;
    return {};
  }

  std::string_view rest_;
  bool& is_broken_;
  std::string output_;
  std::vector<size_t> templates_;   // where each open one starts in the output
  std::set<std::string> unclosed_;  // names that no later tag closes, so that the search is not repeated
};

// A dump does not list the older names of the namespace of files, such as "Bild", but a file has an ending.
bool is_file_title(std::string_view title) {
  return title.find(':') != kNowhere && is_among(ascii_lower(title.substr(title.rfind('.') + 1)),
                                                 {"jpg", "jpeg", "png", "svg", "gif", "tif", "tiff", "webp", "ogg",
                                                  "ogv", "oga", "webm", "wav", "mid", "pdf", "djvu"});
}

// Such as "de:Katze" or "zh-yue:貓", which the page shows only in its margin.
bool is_other_language(std::string_view title) {
  const std::string_view code = title.substr(0, title.find_first_not_of("abcdefghijklmnopqrstuvwxyz-"));
  const size_t letters = code.substr(0, code.find('-')).size();
  return title.substr(code.size()).starts_with(':') && (letters == 2 || letters == 3 || code == "simple");
}

// Leaves what links show, and drops the marks of style.
class InlinePass {
 public:
  InlinePass(std::string_view text, const WikiNamespaces& namespaces, bool& is_broken)
      : rest_(text), namespaces_(namespaces), is_broken_(is_broken) {}

  std::string run() {
    static constexpr CharacterSet kMarks("[]|'_-\n");
    while (output_.append(kMarks.take_before(rest_)), !rest_.empty()) {
      if (take_mark()) continue;
      output_ += rest_[0];
      rest_.remove_prefix(1);
    }
    end_line();
    return std::move(output_);
  }

 private:
  enum class In { target, label, hidden, web_label };
  struct Link {
    size_t start;  // in the output
    In part = In::target;
    bool is_forced = false;  // by a colon, to show even if it leads to a file or a category
  };

  bool is_in(In part) const { return !links_.empty() && links_.back().part == part; }

  bool take_mark() {
    switch (rest_[0]) {
      case '[':
        return open_link();
      case ']':
        return close_link();
      case '|':
        return start_label();
      case '\'':
        return take_quotes();
      case '_':
        return take_switch();
      case '-':
        return take_variants();
      default:
        // Only a file's caption may go on, and only within its paragraph.
        if (links_.empty() || !is_hidden(links_[0]) || rest_.starts_with("\n\n")) end_line();
        return false;
    }
  }

  bool open_link() {
    static constexpr CharacterSet kUrlEnds(" ]\n<");
    const auto starts_url = [](std::string_view text) {
      return text.starts_with("http://") || text.starts_with("https://") || text.starts_with("ftp://") ||
             text.starts_with("//") || text.starts_with("mailto:");
    };
    if (starts_url(rest_.substr(1))) {
      kUrlEnds.take_before(rest_);
      links_.push_back({output_.size(), In::web_label});
    } else if (rest_.starts_with("[[") && !rest_.starts_with("[[[") && !starts_url(rest_.substr(2))) {
      rest_.remove_prefix(2);
      links_.push_back({output_.size(), In::target, take_prefix(rest_, ":")});
    } else {
      return false;
    }
    return true;
  }

  bool is_hidden(const Link& link, bool has_label = false) const {
    if (link.part != In::target) return link.part == In::hidden;
    const std::string_view title = trim(std::string_view(output_).substr(link.start, kLongestTitle));
    if (link.is_forced || title.find(':') == kNowhere) return false;
    const int number = namespaces_.of_title(title);
    return number == WikiNamespaces::kFile || number == WikiNamespaces::kCategory || is_file_title(title) ||
           (!has_label && is_other_language(title));
  }

  bool start_label() {
    if (!is_in(In::target)) return false;
    links_.back().part = is_hidden(links_.back(), true) ? In::hidden : In::label;
    output_.resize(links_.back().start);
    rest_.remove_prefix(1);
    return true;
  }

  bool close_link() {
    if (links_.empty() || !take_prefix(rest_, is_in(In::web_label) ? "]" : "]]")) return false;
    pop_link();
    return true;
  }

  void pop_link() {
    if (is_hidden(links_.back())) output_.replace(links_.back().start, kNowhere, " ");
    links_.pop_back();
  }

  void end_line() {
    is_broken_ |= !links_.empty();
    while (!links_.empty()) pop_link();
    is_italic_ = is_bold_ = false;
  }

  // Two are italics, three bold, and five both. In ''Time'''s, one of the three is an apostrophe.
  bool take_quotes() {
    const size_t run = std::min(rest_.find_first_not_of('\''), rest_.size());
    rest_.remove_prefix(run);
    const bool has_apostrophe =
        run == 1 || run == 4 || (run == 3 && is_italic_ && !is_bold_ && !output_.ends_with(' '));
    const size_t marks = run - (has_apostrophe ? 1 : 0);
    if (has_apostrophe) output_ += '\'';
    is_italic_ ^= marks == 2 || marks >= 5;
    is_bold_ ^= marks >= 3;
    return true;
  }

  // Such as __NOTOC__, in any language.
  bool take_switch() {
    constexpr size_t kLongestSwitch = 80;
    const size_t end = rest_.starts_with("__") ? rest_.substr(0, kLongestSwitch).find("__", 3) : kNowhere;
    if (end == kNowhere) return false;
    const std::string_view name = rest_.substr(2, end - 2);
    if (std::ranges::any_of(name, is_blank) || upper_case(name) != name) return false;
    rest_.remove_prefix(end + 2);
    return true;
  }

  // Wikis in several scripts write -{zh-cn:软件;zh-tw:軟體}-. The first form stays, unless a flag hides them all.
  bool take_variants() {
    const size_t end = rest_.starts_with("-{") ? rest_.find_first_of("{}[\n", 2) : kNowhere;
    if (end == kNowhere || !rest_.substr(end).starts_with("}-")) return false;
    std::string_view forms = trim(std::exchange(rest_, rest_.substr(end + 2)).substr(2, end - 2));
    if (forms.find('|') != kNowhere && is_among(take_until(forms, '|'), {"H", "T", "-"})) return true;
    if (is_other_language(forms)) {
      take_until(forms, ':');
      forms = take_until(forms, ';');
    }
    output_.append(forms);
    return true;
  }

  std::string_view rest_;
  const WikiNamespaces& namespaces_;
  bool& is_broken_;
  std::string output_;
  std::vector<Link> links_;
  bool is_italic_ = false;
  bool is_bold_ = false;
};

// Drops tables, and the marks of headings and lists.
std::string prose_lines(std::string_view text, bool& is_broken) {
  std::string prose;
  size_t open_tables = 0;
  while (!text.empty()) {
    std::string_view line = trim(take_until(text, '\n'));
    const bool is_heading = line.starts_with('=') && line.ends_with('=');
    if (is_heading) line = line.substr(0, line.find_last_not_of('=') + 1);
    // A template often ends a table, and is gone by now. That costs no more than the rest of the section.
    if (is_heading && std::exchange(open_tables, 0) > 0) is_broken = true;
    line.remove_prefix(std::min(line.find_first_not_of(is_heading ? "= " : "*#:; "), line.size()));
    if (line.starts_with("{|")) ++open_tables;
    // Likewise, rows are found outside any table.
    if (open_tables == 0 && !line.empty() && line[0] != '|' && line[0] != '!' && !line.starts_with("----"))
      prose.append(line) += '\n';
    if (line.starts_with("|}") && open_tables > 0) --open_tables;
  }
  is_broken |= open_tables > 0;
  return prose;
}

std::string namespace_key(std::string_view name) {
  std::string key = upper_case(trim(name));
  std::ranges::replace(key, '_', ' ');
  return key;
}

}  // namespace

WikiNamespaces::WikiNamespaces() : numbers_{{"FILE", kFile}, {"IMAGE", kFile}, {"CATEGORY", kCategory}} {}

void WikiNamespaces::add(std::string_view name, int number) { numbers_[namespace_key(name)] = number; }

int WikiNamespaces::of_title(std::string_view title) const {
  const size_t colon = title.find(':');
  const auto found = colon == kNowhere ? numbers_.end() : numbers_.find(namespace_key(title.substr(0, colon)));
  return found == numbers_.end() ? 0 : found->second;
}

WikiProse prose_of_wikitext(std::string_view wikitext, const WikiNamespaces& namespaces) {
  WikiProse prose;
  const std::string visible = HiddenPass(wikitext, prose.is_broken).run();
  const std::string unlinked = InlinePass(visible, namespaces, prose.is_broken).run();
  prose.text = without_markup(prose_lines(unlinked, prose.is_broken));
  return prose;
}

}  // namespace shardvec

#include "text/wiki/dump_xml.hpp"

#include <libxml/parser.h>

#include <climits>
#include <memory>

#include "text/strings.hpp"

namespace shardvec {
namespace {

using XmlDocument = std::unique_ptr<xmlDoc, void (*)(xmlDoc*)>;

// The text starts with its element, so it can have no DTD, and no entities of its own.
XmlDocument parse_xml(std::string_view xml, std::string& fault) {
  [[maybe_unused]] static const bool is_ready = (xmlInitParser(), true);
  const std::unique_ptr<xmlParserCtxt, void (*)(xmlParserCtxt*)> parser(xmlNewParserCtxt(), xmlFreeParserCtxt);
  if (!parser) throw std::bad_alloc();
  XmlDocument document(
      xmlCtxtReadMemory(parser.get(), xml.data(), static_cast<int>(std::min<size_t>(xml.size(), INT_MAX)), nullptr,
                        nullptr, XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING),
      xmlFreeDoc);
  const xmlError* error = xmlCtxtGetLastError(parser.get());
  // A text past the parser's limit gives a document all the same, of what came before.
  if (error != nullptr && error->code == XML_ERR_NO_MEMORY) document.reset();
  if (!document) fault = error != nullptr && error->message != nullptr ? excerpt(trim(error->message)) : "it is empty";
  return document;
}

std::string_view xml_chars(const xmlChar* text) { return text != nullptr ? reinterpret_cast<const char*>(text) : ""; }

// The last of that name. Null if there is none, or no parent.
const xmlNode* child_named(const xmlNode* parent, std::string_view name) {
  for (const xmlNode* child = parent != nullptr ? parent->last : nullptr; child != nullptr; child = child->prev) {
    if (child->type == XML_ELEMENT_NODE && xml_chars(child->name) == name) return child;
  }
  return nullptr;
}

// Frees what libxml2 has allocated.
std::string owned_text(xmlChar* text) {
  const std::unique_ptr<xmlChar, xmlFreeFunc> owner(text, xmlFree);
  return std::string(xml_chars(text));
}

std::string text_in(const xmlNode* parent, std::string_view name) {
  return owned_text(xmlNodeGetContent(child_named(parent, name)));
}

}  // namespace

std::optional<WikiNamespaces> parse_siteinfo(std::string_view xml, std::string& fault) {
  const XmlDocument document = parse_xml(xml, fault);
  if (!document) return std::nullopt;
  WikiNamespaces namespaces;
  const xmlNode* list = child_named(xmlDocGetRootElement(document.get()), "namespaces");
  for (const xmlNode* node = list != nullptr ? list->children : nullptr; node != nullptr; node = node->next) {
    const auto number = parse_number<int>(owned_text(xmlGetProp(node, reinterpret_cast<const xmlChar*>("key"))));
    if (number) namespaces.add(owned_text(xmlNodeGetContent(node)), *number);
  }
  return namespaces;
}

std::optional<WikiPage> parse_page(std::string_view xml, const WikiNamespaces& namespaces, std::string& fault) {
  const XmlDocument document = parse_xml(xml, fault);
  if (!document) return std::nullopt;
  const xmlNode* root = xmlDocGetRootElement(document.get());
  const xmlNode* revision = child_named(root, "revision");
  WikiPage page = {text_in(root, "title"), text_in(root, "id"), text_in(revision, "timestamp"),
                   text_in(revision, "text")};
  // Early dumps have neither <ns> nor <redirect>.
  const int number = parse_number<int>(trim(text_in(root, "ns"))).value_or(namespaces.of_title(page.title));
  const bool redirects =
      child_named(root, "redirect") != nullptr || ascii_lower(page.wikitext.substr(0, 9)) == "#redirect";
  page.is_article = number == 0 && !redirects && is_among(text_in(revision, "model"), {"", "wikitext"});
  return page;
}

}  // namespace shardvec

// Any text, read as wikitext, gives valid UTF-8 that is not much longer.
#include <cstdlib>

#include "text/input/encoding.hpp"
#include "text/wiki/wikitext.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace shardvec;
  std::string text(reinterpret_cast<const char*>(data), size);
  blank_stray_bytes(text);
  WikiNamespaces namespaces;
  namespaces.add("Файл", WikiNamespaces::kFile);
  WikiProse prose = prose_of_wikitext(text, namespaces);
  if (blank_stray_bytes(prose.text).count > 0 || prose.text.size() > 6 * size + 1) std::abort();
  return 0;
}

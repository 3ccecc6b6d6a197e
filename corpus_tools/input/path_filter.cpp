#include "corpus_tools/input/path_filter.hpp"

#include <fnmatch.h>

#include <atomic>

#include "text/strings.hpp"

namespace shardvec {
namespace {

bool matches(const std::string& glob, const std::string& path, size_t named) {
  const std::string bare = glob.substr(0, glob.find_last_not_of('/') + 1);
  for (size_t end = named; end != kNowhere;) {
    end = path.find('/', end + 1);
    const std::string start = path.substr(0, end);
    if (::fnmatch(bare.c_str(), start.c_str(), 0) == 0 || ::fnmatch(("*/" + bare).c_str(), start.c_str(), 0) == 0)
      return true;
  }
  return false;
}

}  // namespace

PathFilter::PathFilter(const ReadSettings& settings) {
  for (const std::string& text : settings.include) include_.push_back({text});
  for (const std::string& text : settings.exclude) exclude_.push_back({text});
}

bool PathFilter::any_matches(std::vector<Glob>& globs, const std::string& path, size_t named) {
  bool any = false;
  for (Glob& glob : globs) {
    if (matches(glob.text, path, named)) std::atomic_ref(glob.was_used) = any = true;
  }
  return any;
}

bool PathFilter::includes(const std::string& path, size_t named) {
  return include_.empty() || any_matches(include_, path, named);
}

bool PathFilter::excludes(const std::string& path, size_t named) { return any_matches(exclude_, path, named); }

void PathFilter::note_unused(Notes& notes) {
  for (std::vector<Glob>* globs : {&include_, &exclude_}) {
    for (Glob& glob : *globs) {
      if (!std::exchange(glob.was_used, true)) notes.add(Note::unused_glob, 1, [&] { return glob.text; });
    }
  }
}

}  // namespace shardvec

#include "report/runs.hpp"

namespace shardvec {

Runs Runs::of(const WordSpace& space) {
  const auto borrow = [&space](size_t) {
    return WordSpace(space.words(), space.matrix(), space.name(), space.subwords());
  };
  return {{1, borrow}, {space.name()}};
}

Path report_path_beside(const Path& vectors) {
  Path path = Path(vectors).replace_extension(".json");
  std::error_code ignored;
  if (!exists(path, ignored) && vectors.stem() == "vectors") path.replace_filename("report.json");
  return path != vectors && is_regular_file(path, ignored) ? path : Path();
}

}  // namespace shardvec

// Word classes as word2vec's -classes makes them.
#pragma once

#include <vector>

#include "core/matrix.hpp"

namespace shardvec {

// Row i starts in class i % classes. Ten times, each class's centre becomes the direction of its rows' sum, and each
// row moves to the centre with the largest dot product. A class that empties stays empty.
std::vector<uint32_t> kmeans_classes(const Matrix& matrix, uint32_t classes, unsigned threads);

}  // namespace shardvec

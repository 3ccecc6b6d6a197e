// From the weights that training leaves to the vectors that it delivers, for a run and for its checkpoint alike.
#pragma once

#include "model/subword_layout.hpp"
#include "vectors/vectors.hpp"

namespace shardvec {

// Uses up the model. Returns the words' rows, and then the n-grams'. The other tables go to `outputs`, if given.
Matrix finish_model(Model& model, const ModelSettings& settings, const SubwordLayout& layout, Vectors* outputs,
                    unsigned threads, const std::function<void(Matrix&)>& before_centring = {});
// Moves each word towards its nearest frequent words, whose errors are smaller than its own and partly cancel.
void smooth_rows(Matrix& rows, size_t words, double strength, unsigned threads);
// `vectors` hold what that gave, or an ensemble's sum of it.
void deliver(Vectors& vectors, const ModelSettings& settings, const SubwordLayout& layout, unsigned threads);

}  // namespace shardvec

// Trains words that are made of several rows with the kernels for one: a few dozen words at a time are summed into
// scratch rows, those are trained, and each one's change is added to all of its word's rows. Belongs to one worker.
#pragma once

#include "kernels/update.hpp"
#include "model/model.hpp"

namespace shardvec {

class ComposedInputs {
 public:
  ComposedInputs(const Model& model, uint32_t window);

  // The rows of these words, word by word. Both lists must last until `train`.
  std::span<const uint32_t> expand(std::span<const uint32_t> words);
  // The batch's inputs are the addresses of those rows. Returns the kernel's loss.
  double train(Batch batch, double (*kernel)(const Batch&));

 private:
  const Composition& composition_;
  std::span<const uint32_t> words_;
  std::vector<uint32_t> rows_;
  std::vector<float> weights_;
  std::vector<size_t> first_rows_;
  std::vector<Row> inputs_;
  Matrix trained_;
  Matrix untrained_;
};

}  // namespace shardvec

// Trains words that are made of several rows with the kernels for one: a few dozen words at a time are summed into
// scratch rows, those are trained, and each one's change is added to its word's rows. Belongs to one worker.
#pragma once

#include "core/random.hpp"
#include "kernels/update.hpp"
#include "model/model.hpp"

namespace shardvec {

// Threads would fight over a row that many words use, and it learns quickly anyway. So it takes only some of their
// changes: those for which a random byte is not above its chance. `kept` is each word's uses in an epoch.
std::vector<uint8_t> chances_of_change(const Composition& composition, std::span<const double> kept);

class ComposedInputs {
 public:
  ComposedInputs(const Model& model, std::span<const uint8_t> chances, uint32_t window);

  // The rows of these words, word by word. The list lasts until the next call.
  std::span<const uint32_t> expand(std::span<const uint32_t> words, Random random);
  // The batch's inputs are the addresses of those rows. Returns the kernel's loss.
  double train(Batch batch, double (*kernel)(const Batch&));

 private:
  // The rows that will change come first.
  struct Word {
    uint32_t first_row;
    uint32_t rows;
    uint32_t changing_rows;
  };

  const Composition& composition_;
  std::span<const uint8_t> chances_;
  std::vector<Word> words_;
  std::vector<uint32_t> rows_;
  std::vector<float> weights_;
  std::vector<Row> inputs_;
  Matrix trained_;
  Matrix untrained_;
};

}  // namespace shardvec

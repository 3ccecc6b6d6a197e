#include "train/trainer.hpp"

#include <algorithm>

#include "exchange/replica_merge.hpp"
#include "train/hot_row_choice.hpp"

namespace shardvec {
std::unique_ptr<Trainer> make_trainer(const Task& task, const Model& model, const RunSettings& run,
                                      Transport& transport) {
  if (transport.ranks() > 1) return make_replica_trainer(task, model, run, transport);
  return task.settings.deterministic ? make_deterministic_trainer(task, model, run)
                                     : make_lock_free_trainer(task, model, run);
}

uint64_t trainer_bytes(const ModelSettings& settings, const RunSettings& run, const Composition& composition,
                       unsigned ranks) {
  constexpr uint64_t kWorkerBytes = uint64_t{3} << 20;
  constexpr uint64_t kCopiedRows = 4096;
  const uint64_t copied_rows = composition.is_plain() ? kCopiedRows : 3 * kCopiedRows;
  const uint64_t words = composition.words();
  // The alias table while it is built, and a Huffman path.
  const uint64_t table_bytes = words * (settings.hierarchical_softmax ? 200 : 24);
  const uint64_t row_bytes = Table::row_bytes_for(settings.dim);
  const uint64_t rows = std::max<uint64_t>(words * settings.outputs_per_word(), composition.rows());
  if (settings.deterministic) {
    return table_bytes +
           settings.logical_workers * (kWorkerBytes + rows / 2 + std::min(copied_rows, 2 * rows) * row_bytes);
  }
  const uint64_t hot_bytes =
      4 * std::min<uint64_t>(run.hot_rows.value_or(run.threads > 1 ? kMostHotRows : 0), rows) * row_bytes;
  return table_bytes + run.threads * (kWorkerBytes + hot_bytes) +
         (ranks > 1 ? ReplicaMerge::bytes_needed(rows, settings.dim, ranks) : 0);
}

}  // namespace shardvec

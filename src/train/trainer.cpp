#include "shardvec/train/trainer.hpp"

#include <algorithm>

#include "shardvec/train/replica_merge.hpp"

namespace shardvec {
namespace {

class SingleRank : public Transport {
 public:
  unsigned rank() const override { return 0; }
  unsigned ranks() const override { return 1; }
  void start(std::span<const std::string_view> /*outgoing*/, std::span<const std::span<char>> /*incoming*/) override {}
  void poll() override {}
  void finish() override {}
  void start_sum(std::span<double> /*values*/) override {}
  void finish_sum() override {}
  uint64_t bytes_sent() const override { return 0; }
};

}  // namespace

Tally TrainState::total() const {
  Tally sum;
  for (const Tally& epoch : epochs) sum += epoch;
  return sum;
}

Transport& single_rank() {
  static SingleRank transport;
  return transport;
}

std::unique_ptr<Trainer> make_trainer(const Task& task, const Model& model, const RunSettings& run,
                                      Transport& transport) {
  if (transport.ranks() > 1) return make_replica_trainer(task, model, run, transport);
  return task.settings.deterministic ? make_deterministic_trainer(task, model, run)
                                     : make_lock_free_trainer(task, model, run);
}

uint64_t trainer_bytes(const ModelSettings& settings, const RunSettings& run, const Pack& pack, uint64_t words,
                       unsigned ranks) {
  constexpr uint64_t kWorkerBytes = uint64_t{3} << 20;
  constexpr uint64_t kCopiedRows = 8192;
  // The alias table while it is built, and a Huffman path.
  const uint64_t table_bytes = words * (settings.hierarchical_softmax ? 200 : 24);
  const uint64_t row_bytes = Table::row_bytes_for(settings.dim);
  const uint64_t rows = words * settings.outputs_per_word();
  if (settings.deterministic) {
    return table_bytes +
           settings.logical_workers * (kWorkerBytes + rows / 2 + std::min(kCopiedRows, 2 * rows) * row_bytes);
  }
  const uint64_t hot_bytes = 4 * std::min<uint64_t>(hot_row_policy(run, pack).rows, rows) * row_bytes;
  return table_bytes + run.threads * (kWorkerBytes + hot_bytes) +
         (ranks > 1 ? ReplicaMerge::bytes_needed(rows, row_bytes, ranks) : 0);
}

}  // namespace shardvec

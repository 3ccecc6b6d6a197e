// What a request comes to on one pack: its words, its starting point and its identity. training_run.hpp trains it.
#pragma once

#include "job/earlier_model.hpp"
#include "job/request.hpp"
#include "kernels/instruction_set.hpp"

namespace shardvec {

// Borrows its arguments. With several ranks, each makes its own.
class TrainingJob {
 public:
  TrainingJob(const Pack& pack, const TrainRequest& request, const JobHooks& hooks);

  const Pack& pack() const { return pack_; }
  const TrainRequest& request() const { return request_; }
  // The request's, with the replicas settled.
  const RunSettings& run() const { return run_; }
  const JobHooks& hooks() const { return hooks_; }
  const Lexicon& lexicon() const { return lexicon_; }
  const SubwordLayout& layout() const { return layout_; }
  const Topology& topology() const { return topology_; }
  // Of the vectors that it starts from.
  const std::optional<Provenance>& start() const { return start_; }
  const Identity& identity() const { return identity_; }
  // Over all epochs and members.
  uint64_t words_to_train() const {
    const ModelSettings& model = request_.model;
    return static_cast<uint64_t>(static_cast<double>(lexicon_.tokens * model.epochs) * model.cost_of(model.members()));
  }

  ModelSettings settings_of(uint32_t member) const { return request_.model.of_member(member); }
  Model starting_model(const ModelSettings& settings, const Topology& topology, unsigned threads) const;
  uint64_t earlier_model_bytes() const { return earlier_ ? earlier_->bytes() : 0; }
  // For when no more models will be started.
  void release_earlier_model() { earlier_.reset(); }

 private:
  void check_bootstrap() const;
  void choose_lexicon();
  void settle_identity();

  const Pack& pack_;
  const TrainRequest& request_;
  const JobHooks& hooks_;
  RunSettings run_;
  Topology topology_;
  HeldInstructionSet instruction_set_;
  std::optional<EarlierModel> earlier_;
  std::optional<Provenance> start_;
  Lexicon lexicon_;
  SubwordLayout layout_;
  Identity identity_;
};

}  // namespace shardvec

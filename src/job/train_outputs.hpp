// The files that `train` writes. All are opened before any work, which is when a bad path is found.
#pragma once

#include "core/hooks.hpp"
#include "model/settings.hpp"
#include "vectors/vector_writer.hpp"

namespace shardvec {

struct OutputNames {
  SHARDVEC_SETTING(std::string, vectors, "",
                   "Where the vectors go: .svv is shardvec's model, .bin word2vec binary, .vec or .txt word2vec text",
                   named("output").short_name('o').required());
  SHARDVEC_SETTING(std::optional<VectorFormat>, format, {}, "The vectors' format",
                   one_of(vector_format_names()).default_is("by the ending"));
  SHARDVEC_SETTING(std::string, report, "", "Write the settings, speed, loss and hardware as JSON");
  SHARDVEC_SETTING(std::string, counts, "", "Write `word count` lines", named("save-counts"));
  SHARDVEC_SETTING(std::string, context, "", "Write the context (output) vectors too, in the format of that ending",
                   named("save-context"));
  SHARDVEC_SETTING(std::string, members, "", "Write each run of an ensemble too, aligned, as member-1.bin and so on",
                   named("save-members").takes("DIR"));
  SHARDVEC_SETTING(std::string, classes, "", "Write `word class` lines, by k-means", named("save-classes"));
  SHARDVEC_SETTING(uint32_t, class_count, 100, "How many classes ⟦save-classes⟧ makes",
                   named("classes").takes("K").range(1).needs("save-classes", "to say where they go"));

  bool has_companions = true;

  // Takes the format from the ending, unless it was given.
  void settle_format();
  // Every file that would be written or removed.
  std::vector<Path> paths(uint32_t ensemble) const;
  Path member_path(uint32_t member) const;
  bool has_member(uint32_t member) const;
  uint64_t vector_bytes(const Vocabulary& words, const ModelSettings& model) const;
};

// Borrows the names. An empty one means no such file.
class TrainOutputs {
 public:
  explicit TrainOutputs(const OutputNames& names);

  void require_room(const Vocabulary& words, const ModelSettings& model) const;
  // For a resumed ensemble, whose first members are in its sum and cannot be written again.
  void require_members(uint32_t count) const;
  void write_member(uint32_t member, const Vectors& vectors, unsigned threads) const;
  // The report comes last, so that it marks a finished run.
  void write(const Vectors& vectors, unsigned threads, const Hooks& hooks = {});

 private:
  const OutputNames& names_;
  std::optional<VectorWriter> vectors_;
  std::optional<VectorWriter> context_;
  std::optional<AtomicFile> counts_;
  std::optional<AtomicFile> classes_;
  std::optional<AtomicFile> report_;
};

}  // namespace shardvec

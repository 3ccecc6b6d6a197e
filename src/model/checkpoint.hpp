// A run's whole state in one checksummed file. See docs/formats.md.
#pragma once

#include "core/container.hpp"
#include "core/vocabulary.hpp"
#include "model/model.hpp"
#include "model/run_record.hpp"

namespace shardvec {

inline constexpr ContainerKind kCheckpointKind = {"\x89SVCKP\r\n", 1, "checkpoint"};

Identity identity_of(ModelSettings settings);

// Replaces the file atomically. `sum` is an ensemble's running sum, or empty.
void save_checkpoint(const Path& path, const RunRecord& record, const Vocabulary& words, const Model& model,
                     const Matrix& sum);

// Opening reads only the description. The rest is checked as it is read.
class Checkpoint {
 public:
  // A checkpoint file, or the folder that holds it.
  explicit Checkpoint(const Path& path);
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;

  static Path file_in(const Path& folder) { return folder / "checkpoint.svc"; }
  static bool is_checkpoint(const Path& path);

  const std::string& name() const { return file_.name(); }
  uint64_t bytes() const { return file_.size(); }
  uint32_t version() const { return container_.version(); }
  const RunRecord& record() const { return record_; }
  size_t dim() const { return dim_; }
  size_t rows(Side side) const { return parts_[side].rows; }
  // Whether output rows are the words' own, as negative sampling trains them, and not only a tree's.
  bool has_context_vectors() const;

  // Throws, naming each difference.
  void require_identity(const Identity& identity) const;

  Vocabulary words() const;
  Table load(Side side) const;
  // Into a table of the same shape.
  void load(Side side, const Table& table) const;
  Matrix load_sum() const;
  void verify() const;

 private:
  struct Part {
    uint64_t rows = 0;
    size_t first_section = 0;
  };

  void read_part(const Part& part, float* out) const;

  File file_;
  Container container_;
  RunRecord record_;
  uint32_t dim_ = 0;
  // The two sides, then the sum.
  std::array<Part, 3> parts_;
};

}  // namespace shardvec

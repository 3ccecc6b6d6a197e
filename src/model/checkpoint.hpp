// A run's whole state in one checksummed file. See docs/formats.md.
#pragma once

#include "core/vocabulary.hpp"
#include "files/container.hpp"
#include "model/model.hpp"
#include "model/run_record.hpp"

namespace shardvec {

inline constexpr ContainerKind kCheckpointKind = {"\x89SVCKP\r\n", 2, "checkpoint"};

Identity identity_of(ModelSettings settings);

// Replaces the file atomically. `sum` is an ensemble's running sum, or empty.
void save_checkpoint(const Path& path, const RunRecord& record, const Vocabulary& words, const Model& model,
                     const Matrix& sum, unsigned threads = 1);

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
  uint32_t word_count() const { return words_; }
  uint64_t table_bytes(Side side) const { return part(kSideNames[side]).rows * Table::row_bytes_for(dim_); }
  // By its flag, and those that define the model.
  std::string setting(std::string_view name) const;
  ModelSettings settings() const;
  // Releases 1.0 and 1.1 stored neither the preset, nor how a single run is to be finished.
  bool names_preset() const;
  // Whether output rows are the words' own, as negative sampling trains them, and not only a tree's.
  bool has_context_vectors() const { return setting("--negative") != "0"; }

  // Throws, naming each difference.
  void require_identity(const Identity& identity) const;

  Vocabulary words() const;
  // With those tables only.
  Model load(std::span<const Side> sides, unsigned threads = 1) const;
  // Into a model of the same shape.
  void load_into(const Model& model, unsigned threads) const;
  Matrix load_sum() const;
  void verify() const;

 private:
  struct Part {
    std::string name;
    uint64_t rows = 0;
    size_t first_section = 0;
  };

  // One that the file lacks has no rows.
  Part part(std::string_view table) const;
  Composition composition() const;
  void read_part(const Part& part, float* out, unsigned threads) const;

  File file_;
  Container container_;
  RunRecord record_;
  uint32_t dim_ = 0;
  uint32_t words_ = 0;
  std::vector<Part> parts_;
};

}  // namespace shardvec

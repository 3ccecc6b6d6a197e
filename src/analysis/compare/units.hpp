// What a comparison takes as independent: documents, or clusters of them. Where those are many they are bundled, so
// that neither the memory nor the test grows with the corpus. A bundle of independent things is independent too.
#pragma once

#include <unordered_map>

#include "analysis/compare/groups.hpp"

namespace shardvec {

class Units {
 public:
  struct Unit {
    uint32_t group;
    uint32_t cluster;  // as in ObservedUnit: not 0 for the part of a bundle that has documents in several groups
  };

  // Borrows the pack and the settings. Unless they say what to cluster on, it looks for a field that is nested in the
  // groups.
  Units(const Pack& pack, const GroupSettings& settings, const Hooks& hooks);

  const Groups& groups() const { return groups_; }
  const std::vector<Unit>& all() const { return units_; }
  // Empty for documents.
  const std::string& cluster_field() const { return field_; }
  bool has_crossing_clusters() const { return units_.back().cluster != 0; }
  // "491 values of 'source', in 128 bundles"
  std::string in_words() const;

  // For each document in turn. `seen` counts each group's so far, and starts as zeros.
  std::optional<uint32_t> of(const RecordReader& record, std::span<uint64_t> seen) const;

 private:
  struct Cluster {
    uint64_t documents = 0;
    uint64_t groups = 0;  // a bit for each
    uint32_t first_unit = 0;
  };

  void bundle_documents();
  void find_clusters(const Pack& pack, const Hooks& hooks);
  void bundle_clusters();

  Groups groups_;
  std::string field_;
  size_t column_ = 0;
  std::vector<Unit> units_;
  uint64_t independent_ = 0;
  uint64_t bundles_ = 0;
  std::vector<uint32_t> first_units_;               // for documents: by group, and then the end
  std::unordered_map<uint64_t, Cluster> clusters_;  // by their value's hash
};

}  // namespace shardvec

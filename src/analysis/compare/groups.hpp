// Which group a document is in, by one of its kept fields.
#pragma once

#include <map>

#include "corpus_tools/selection.hpp"
#include "text/tables/conditions.hpp"

namespace shardvec {

struct GroupSettings {
  SHARDVEC_SETTING(std::string, by, "", "The kept field whose values are the groups", takes("FIELD").required());
  SHARDVEC_SETTING(std::vector<std::string>, groups, {}, "Compare only these", takes("A B..."));
  SHARDVEC_SETTING(std::string, bin, "", "Group dates by `month`, `year` or so many years, or numbers by this width",
                   takes("WIDTH").excludes("breaks"));
  SHARDVEC_SETTING(std::vector<std::string>, breaks, {}, "Or start a new group at each of these dates or numbers",
                   takes("A B..."));
  SHARDVEC_SETTING(std::string, cluster, "", "Documents that share this field, such as an author, are not independent",
                   takes("FIELD").default_is("a kept field that is nested in the groups"));
  SHARDVEC_SETTING(bool, no_cluster, false, "Take documents as independent, whatever they share", excludes("cluster"));
};

class Groups {
 public:
  static constexpr size_t kMost = 50;

  struct Group {
    std::string name;
    uint64_t documents = 0;
    uint64_t clusters = 0;
  };

  // Reads the records once, and warns of documents that are in no group.
  Groups(const Pack& pack, const GroupSettings& settings, const Hooks& hooks);

  const std::vector<Group>& all() const { return groups_; }
  std::optional<uint32_t> of(const RecordReader& record) const;
  // Leaves out the groups of one cluster, which changes the others' numbers; true if there were any. Throws if the user
  // named one, or if fewer than two groups remain. `noun` is "document" or the like.
  bool set_clusters(std::span<const uint64_t> clusters, std::string_view noun, const Hooks& hooks);

  uint64_t blank() const { return blank_; }
  uint64_t unreadable() const { return unreadable_; }
  // The documents of groups that were not named, or were left out.
  uint64_t others() const;

 private:
  struct Label {
    long double place;  // in order; 0 for text, which goes by its name
    std::string name;
  };

  void read_bins();
  std::optional<Label> label_of(std::string_view value) const;

  const Pack& pack_;
  const GroupSettings& settings_;
  size_t column_;
  double width_ = 0;
  std::vector<Bound> breaks_;
  std::vector<Group> groups_;
  uint64_t blank_ = 0;
  uint64_t unreadable_ = 0;
};

}  // namespace shardvec

#include "analysis/compare/units.hpp"

#include <bit>
#include <cmath>
#include <numeric>

#include "core/matrix.hpp"
#include "core/text.hpp"

namespace shardvec {
namespace {

// Shared out by the groups' sizes. More would cost time and memory, and add little power.
constexpr uint64_t kBundles = 128;
constexpr uint64_t kFewestBundles = 6;

uint64_t bundles_for(uint64_t own, uint64_t all) {
  return std::min(own, std::max(kFewestBundles, divide_up(kBundles * own, all)));
}

// How far a field's values tell the group.
class Nesting {
 public:
  void add(std::string_view value, uint32_t group, size_t groups) {
    const uint64_t key = checksum(value);
    if (value.empty() || (counts_.size() == kMostValues && !counts_.contains(key))) return;
    ++counts_.try_emplace(key, groups).first->second[group];
  }

  size_t values() const { return counts_.size(); }

  // 1 if documents that share a value always share their group, and 0 if they do so only by chance, or are few.
  double strength(double chance) const {
    double documents = 0;
    double sharing = 0;
    double agreeing = 0;
    for (const auto& [key, counts] : counts_) {
      const double all = std::accumulate(counts.begin(), counts.end(), 0.0);
      documents += all;
      if (all < 2) continue;
      sharing += all;
      for (const double own : counts) agreeing += own * (own - 1) / (all - 1);
    }
    return sharing > documents / 10 ? (agreeing / sharing - chance) / (1 - chance) : 0;
  }

 private:
  static constexpr size_t kMostValues = 20'000;
  std::unordered_map<uint64_t, std::vector<double>> counts_;
};

// The coarsest, since it usually holds the finer ones. Not one that only renames or joins the groups.
std::string nested_field(const Pack& pack, const Groups& groups, const std::string& by, const Hooks& hooks) {
  constexpr double kNested = 0.7;
  constexpr double kPartlyNested = 0.1;
  const std::vector<std::string>& fields = pack.fields();
  const size_t size = groups.all().size();
  std::vector<Nesting> nestings(fields.size());
  double documents = 0;
  for (RecordReader record(pack); record.next_document();) {
    const std::optional<uint32_t> group = groups.of(record);
    for (size_t field = 0; group && field < fields.size(); ++field)
      nestings[field].add(record.values()[field], *group, size);
    documents += group ? 1 : 0;
  }
  double chance = 0;
  for (const Groups::Group& group : groups.all())
    chance += std::pow(static_cast<double>(group.documents) / documents, 2);
  std::optional<size_t> nested;
  std::optional<size_t> partly;
  for (size_t field = 0; field < fields.size(); ++field) {
    const double strength = nestings[field].strength(chance);
    if (fields[field] == by || nestings[field].values() <= size || strength < kPartlyNested) continue;
    std::optional<size_t>& coarsest = strength >= kNested ? nested : partly;
    if (!coarsest || nestings[field].values() < nestings[*coarsest].values()) coarsest = field;
  }
  if (nested) {
    hooks.say(Level::warning,
              "'{}' is nested in the groups, so its values are taken as independent, and not the documents; ⟦cluster⟧ "
              "or ⟦no-cluster⟧ says otherwise",
              fields[*nested]);
  } else if (partly) {
    hooks.say(Level::warning,
              "documents that share a value of '{0}' tend to share a group; if they are alike in other ways too, give "
              "⟦cluster⟧ {0}, or p will be too small",
              fields[*partly]);
  }
  return nested ? fields[*nested] : "";
}

}  // namespace

Units::Units(const Pack& pack, const GroupSettings& settings, const Hooks& hooks)
    : groups_(pack, settings, hooks), field_(settings.cluster) {
  if (field_.empty() && !settings.no_cluster) field_ = nested_field(pack, groups_, settings.by, hooks);
  if (field_.empty()) {
    bundle_documents();
  } else {
    column_ = field_of(pack, field_, "cluster");
    find_clusters(pack, hooks);
    bundle_clusters();
  }
  // Four against four can be dealt in 35 ways, and three against three in only 10.
  constexpr uint64_t kFewInAll = 8;
  if (independent_ < kFewInAll)
    hooks.say(Level::warning, "there are only {}, so p may never be small, whatever the difference", in_words());
}

// Neighbours stay together, as they may be the lines of one text.
void Units::bundle_documents() {
  for (const Groups::Group& group : groups_.all()) independent_ += group.documents;
  first_units_ = {0};
  for (uint32_t group = 0; group < groups_.all().size(); ++group) {
    units_.insert(units_.end(), bundles_for(groups_.all()[group].documents, independent_), {group, 0});
    first_units_.push_back(static_cast<uint32_t>(units_.size()));
  }
  bundles_ = units_.size();
}

void Units::find_clusters(const Pack& pack, const Hooks& hooks) {
  std::vector<uint64_t> counts;
  do {
    clusters_.clear();
    counts.assign(groups_.all().size(), 0);
    for (RecordReader record(pack); record.next_document();) {
      const std::optional<uint32_t> group = groups_.of(record);
      if (!group) continue;
      Cluster& cluster = clusters_[checksum(record.values()[column_])];
      ++cluster.documents;
      counts[*group] += (cluster.groups >> *group & 1) == 0 ? 1 : 0;
      cluster.groups |= uint64_t{1} << *group;
    }
  } while (groups_.set_clusters(counts, fmt::format("value of '{}'", field_), hooks));
  if (const auto blank = clusters_.find(checksum("")); blank != clusters_.end()) {
    hooks.say(Level::warning, "documents that have no {}, and count as one cluster: {}", field_,
              format_count(blank->second.documents));
  }
}

// The largest first, and each to the lightest bundle, so that large clusters stay alone.
void Units::bundle_clusters() {
  const auto groups = static_cast<uint32_t>(groups_.all().size());
  // A pool for each group, and a last one for the clusters that are in several.
  std::vector<std::vector<std::pair<uint64_t, uint64_t>>> pools(groups + 1);
  for (const auto& [key, cluster] : clusters_) {
    const size_t pool = std::has_single_bit(cluster.groups) ? std::countr_zero(cluster.groups) : groups;
    pools[pool].emplace_back(cluster.documents, key);
  }
  independent_ = clusters_.size();
  for (uint32_t pool = 0; pool <= groups; ++pool) {
    const uint32_t parts = pool < groups ? 1 : groups;
    const auto first_unit = static_cast<uint32_t>(units_.size());
    std::vector<uint64_t> loads(bundles_for(pools[pool].size(), independent_ * parts));
    std::ranges::sort(pools[pool], std::greater());
    for (const auto& [documents, key] : pools[pool]) {
      const auto lightest = std::ranges::min_element(loads);
      *lightest += documents;
      clusters_[key].first_unit = first_unit + static_cast<uint32_t>(lightest - loads.begin()) * parts;
    }
    for (uint32_t unit = 0; unit < loads.size() * parts; ++unit)
      units_.push_back(pool < groups ? Unit{pool, 0} : Unit{unit % parts, 1 + unit / parts});
    bundles_ += loads.size();
  }
}

std::optional<uint32_t> Units::of(const RecordReader& record, std::span<uint64_t> seen) const {
  const std::optional<uint32_t> group = groups_.of(record);
  if (!group) return std::nullopt;
  if (field_.empty()) {
    const uint32_t first = first_units_[*group];
    const uint64_t bundles = first_units_[*group + 1] - first;
    return first + static_cast<uint32_t>(seen[*group]++ * bundles / groups_.all()[*group].documents);
  }
  const Cluster& cluster = clusters_.at(checksum(record.values()[column_]));
  return cluster.first_unit + (std::has_single_bit(cluster.groups) ? 0 : *group);
}

std::string Units::in_words() const {
  const std::string things =
      format_count(independent_) + (field_.empty() ? " documents" : " values of '" + field_ + "'");
  if (bundles_ == independent_) return things;
  return fmt::format("{}, in {} bundles{}", things, bundles_, field_.empty() ? " of neighbours" : "");
}

}  // namespace shardvec

#include "train/samplers.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/matrix.hpp"

namespace shardvec {
namespace {

uint32_t share_as_bits(double share) { return static_cast<uint32_t>(std::clamp(share * 0x1p32, 0.0, 0x1p32 - 1)); }

}  // namespace

AliasTable::AliasTable(std::span<const uint64_t> counts, double exponent) : slots_(counts.size()) {
  std::vector<double> shares(counts.size());
  for (size_t row = 0; row < counts.size(); ++row) {
    // Most rare words tie, which spares nearly all the powers.
    shares[row] = row > 0 && counts[row] == counts[row - 1] ? shares[row - 1]
                                                            : std::pow(static_cast<double>(counts[row]), exponent);
  }
  const double scale = static_cast<double>(counts.size()) / std::accumulate(shares.begin(), shares.end(), 0.0);
  std::vector<uint32_t> under;
  std::vector<uint32_t> over;
  for (uint32_t row = 0; row < counts.size(); ++row) {
    shares[row] *= scale;
    slots_[row] = {UINT32_MAX, row};
    (shares[row] < 1 ? under : over).push_back(row);
  }
  while (!under.empty() && !over.empty()) {
    const uint32_t row = under.back();
    const uint32_t donor = over.back();
    under.pop_back();
    slots_[row] = {share_as_bits(shares[row]), donor};
    shares[donor] -= 1 - shares[row];
    if (shares[donor] < 1) {
      over.pop_back();
      under.push_back(donor);
    }
  }
}

NegativeStream::NegativeStream(const AliasTable& table, uint32_t reuse, uint32_t longest_take)
    : table_(table), reuse_(reuse) {
  // This many rows are in use at once: few enough to stay in a core's L2 cache at 300 dimensions.
  constexpr size_t kPoolRows = 128;
  constexpr size_t kStreamLength = 4096;
  lag_ = divide_up(std::max<size_t>(kPoolRows, size_t{8} * longest_take), reuse);
  const size_t fresh = divide_up(std::max<size_t>(kStreamLength, longest_take), reuse);
  draws_.resize(lag_ * (reuse - 1) + fresh);
  stream_.resize(fresh * reuse);
}

void NegativeStream::restart(Random random) {
  random_ = random;
  for (uint32_t& row : std::span(draws_).last(lag_ * (reuse_ - 1))) row = table_.draw(random_);
  taken_ = stream_.size();
}

void NegativeStream::refill() {
  const size_t history = lag_ * (reuse_ - 1);
  std::copy(draws_.end() - static_cast<ptrdiff_t>(history), draws_.end(), draws_.begin());
  Random random = random_;
  for (uint32_t& row : std::span(draws_).subspan(history)) row = table_.draw(random);
  random_ = random;
  const size_t reuse = reuse_;
  for (size_t use = 0; use < reuse; ++use) {
    const uint32_t* const draws = &draws_[history - use * lag_];
    for (size_t at = use, draw = 0; at < stream_.size(); at += reuse) stream_[at] = draws[draw++];
  }
  taken_ = 0;
}

Subsampler::Subsampler(std::span<const uint64_t> counts, double sample, std::span<const double> kept_shares)
    : thresholds_(kFirstWord, UINT32_MAX) {
  const auto tokens = static_cast<double>(std::accumulate(counts.begin(), counts.end(), uint64_t{0}));
  for (const uint64_t count : counts) {
    if (sample == 0 || count == 0 || !kept_shares.empty()) break;
    const double ratio = sample * tokens / static_cast<double>(count);
    if (std::sqrt(ratio) + ratio >= 1) break;
    thresholds_.push_back(share_as_bits(std::sqrt(ratio) + ratio));
  }
  for (const double share : kept_shares) thresholds_.push_back(share_as_bits(share));
  while (thresholds_.size() > kFirstWord && thresholds_.back() == UINT32_MAX) thresholds_.pop_back();
  last_ = static_cast<Symbol>(thresholds_.size());
  thresholds_.push_back(UINT32_MAX);
}

Bootstrap::Bootstrap(uint64_t documents, uint64_t seed)
    : documents_(documents), seed_(seed), group_draws_(divide_up(documents, kGroup)) {
  Random random(seed, Purpose::bootstrap);
  for (uint64_t draw = 0; draw < documents; ++draw) ++group_draws_[random.next() % documents / kGroup];
}

void Bootstrap::copies(uint64_t first, std::span<uint32_t> out) const {
  std::ranges::fill(out, 0U);
  for (uint64_t group = first / kGroup; group < group_draws_.size() && group * kGroup < first + out.size(); ++group) {
    Random random(seed_, Purpose::bootstrap, group);
    const auto members = static_cast<uint32_t>(std::min(kGroup, documents_ - group * kGroup));
    for (uint32_t draw = 0; draw < group_draws_[group]; ++draw) {
      const uint64_t document = group * kGroup + random.below(members);
      if (document >= first && document - first < out.size()) ++out[document - first];
    }
  }
}

}  // namespace shardvec

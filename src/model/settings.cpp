#include "model/settings.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/random.hpp"

namespace shardvec {

// A prediction for each window leaves time for a wider one and more negatives, and wants twice the rate. Position
// weights move much of what the input vectors know into the context vectors, so those are added.
ModelSettings ModelSettings::of_member(uint32_t member) const {
  ModelSettings own = *this;
  // Hashed, since with any fixed step some pairs of seeds would share members.
  if (member > 0) own.seed = seed_step > 0 ? seed + uint64_t{member} * seed_step : mix_bits(mix_bits(seed) + member);
  if (member >= ensemble) own.part = CorpusPart::of_resample(seed, member / ensemble - 1);
  if (!blend || member % ensemble % 2 == 0) return own;
  own.architecture = Architecture::cbow;
  own.position_weights = own.add_context = true;
  own.window = std::min(window + (3 * window + 4) / 5, kMaxWindow);
  own.negative = 2 * negative + 1;
  own.alpha = 2 * start_rate();
  own.decay = decay / 2;
  return own;
}

void ModelSettings::validate() const {
  check_ranges(*this);
  if (!(start_rate() > 0 && start_rate() < 1e6))
    fail<UsageError>("⟦alpha⟧ is {}, but must be a small number above 0, such as 0.025", start_rate());
  if (lowest_rate() > start_rate())
    fail<UsageError>("⟦min-alpha⟧ is {}, but must be from 0 to {}", lowest_rate(), start_rate());
  if (outputs_per_word() == 0) fail<UsageError>("⟦negative⟧ is 0, so there is nothing to train; raise it, or add ⟦hs⟧");
  if (position_weights && architecture != Architecture::cbow)
    fail<UsageError>("⟦position-weights⟧ weigh the words that CBOW averages; add ⟦model⟧ cbow");
  if ((add_context || blend) && negative == 0)
    fail<UsageError>("⟦{}⟧ needs the context vectors of negative sampling; raise ⟦negative⟧",
                     blend ? "blend" : "add-context");
  if (resamples == 1) fail<UsageError>("⟦resamples⟧ is 1, but an interval needs 2 or more; 10 will do");
  if (resamples > 0 && bootstrap) fail<UsageError>("⟦resamples⟧ draws its own samples; drop ⟦bootstrap⟧");
  if (smooth > 0 && !center) fail<UsageError>("⟦smooth⟧ works on centred vectors; add ⟦center⟧");
  if (minn > maxn) fail<UsageError>("⟦minn⟧ is {}, but ⟦maxn⟧ is only {}; raise ⟦maxn⟧", minn, maxn);
  if (decay > 0 && !shares_negatives())
    fail<UsageError>("⟦decay⟧ needs negatives that a window shares; drop ⟦hs⟧ and ⟦negatives-per⟧");
  if (blend && (ensemble < 2 || architecture != Architecture::skipgram))
    fail<UsageError>("⟦blend⟧ alternates skip-gram with CBOW; give ⟦ensemble⟧ 2 or more, and no ⟦model⟧ cbow");
}

}  // namespace shardvec

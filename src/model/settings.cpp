#include "model/settings.hpp"

#include "core/error.hpp"

namespace shardvec {

void ModelSettings::validate() const {
  check_ranges(*this);
  if (!(start_rate() > 0 && start_rate() < 1e6))
    fail<UsageError>("--alpha is {}, but must be a small number above 0, such as 0.025", start_rate());
  if (lowest_rate() > start_rate())
    fail<UsageError>("--min-alpha is {}, but must be from 0 to {}", lowest_rate(), start_rate());
  if (outputs_per_word() == 0) fail<UsageError>("--negative is 0, so there is nothing to train; raise it, or add --hs");
}

}  // namespace shardvec

#include "shardvec/train/settings.hpp"

#include "shardvec/core/error.hpp"

namespace shardvec {
namespace {

template <class Number>
void require_range(std::string_view flag, Number value, Number lowest, Number highest) {
  if (value >= lowest && value <= highest) return;
  fail<UsageError>("--{} is {}, but must be from {} to {}", flag, value, lowest, highest);
}

}  // namespace

void ModelSettings::validate() const {
  require_range("dim", dim, 1U, kMaxDim);
  require_range("window", window, 1U, kMaxWindow);
  require_range("negative", negative, 0U, kMaxNegatives);
  require_range("negative-reuse", negative_reuse, 1U, kMaxNegativeReuse);
  require_range("ns-exponent", ns_exponent, -4.0, 4.0);
  require_range("sample", sample, 0.0, 1.0);
  require_range("epochs", epochs, 1U, kMaxEpochs);
  require_range("logical-workers", logical_workers, 1U, kMaxLogicalWorkers);
  if (!(start_rate() > 0 && start_rate() < 1e6))
    fail<UsageError>("--alpha is {}, but must be a small number above 0, such as 0.025", start_rate());
  require_range("min-alpha", lowest_rate(), 0.0, start_rate());
  if (outputs_per_word() == 0) fail<UsageError>("--negative is 0, so there is nothing to train; raise it, or add --hs");
}

}  // namespace shardvec

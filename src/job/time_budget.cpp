#include "job/time_budget.hpp"

#include <algorithm>

#include "job/needs.hpp"

namespace shardvec {
namespace {

constexpr std::string_view kEndingBudget = "--time-budget, which ended the run,";

bool was_ended_by_budget(const Identity& identity) {
  return std::ranges::count(identity, kEndingBudget, &Identity::value_type::first) > 0;
}

}  // namespace

// Training gets what is left once this process's set-up and the writing of its results are taken off.
void TimeBudget::start_clock() {
  constexpr double kSlowBytesPerSecond = 200e6;
  const TrainRequest& request = job_.request();
  const double writing =
      static_cast<double>(checkpoint_bytes(job_)) / kSlowBytesPerSecond * (request.checkpoint.empty() ? 1 : 2);
  const double spent_otherwise = request.clock.seconds() - trained_here_;
  allowed_seconds_ =
      std::max(request.time_budget - spent_otherwise - std::min(writing + 0.2, request.time_budget / 2), 1e-3);
  stopwatch_ = {};
}

void TimeBudget::stop_clock() {
  record_.seconds += stopwatch_.seconds();
  trained_here_ += stopwatch_.seconds();
}

double TimeBudget::share_spent(uint32_t first, uint32_t width) const {
  if (job_.request().time_budget == 0) return 0;
  const double of_all = (record_.seconds + stopwatch_.seconds()) / allowed_seconds_;
  return std::clamp((of_all * job_.request().model.ensemble - first) / width, 0.0, 1.0);
}

void TimeBudget::end_member(bool tells) {
  const double epochs = static_cast<double>(record_.state.position) / static_cast<double>(job_.pack().blocks().size());
  if (tells) {
    job_.hooks().say(epochs < 1 ? Level::warning : Level::info, "⟦time-budget⟧ allowed {:.2f} of {} epochs{}", epochs,
                     job_.request().model.epochs, epochs < 1 ? ", so part of the corpus was never read" : "");
  }
  record_.state.position = record_.positions;
  mark();
}

void TimeBudget::inherit_mark(const Identity& saved) {
  if (was_ended_by_budget(saved) && job_.request().time_budget > 0) mark();
}

void TimeBudget::share_mark(Transport& transport) {
  if (transport.any(was_ended_by_budget(record_.identity))) mark();
}

void TimeBudget::mark() {
  if (!was_ended_by_budget(record_.identity))
    record_.identity.emplace_back(kEndingBudget, fmt::format("{}s", job_.request().time_budget));
}

}  // namespace shardvec

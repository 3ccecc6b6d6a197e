// The conditional logit: an option is chosen in proportion to exp(utility), and its utility is linear in its row.
#pragma once

#include <limits>
#include <vector>

#include "core/matrix.hpp"

namespace shardvec {

inline constexpr uint32_t kNoSubject = UINT32_MAX;

struct Trial {
  uint32_t subject;
  std::vector<uint32_t> options;  // rows
  uint32_t chosen;                // one of those rows
};

// Half of each, times the squares of its weights, is added to the loss.
struct LogitPenalties {
  bool has_subjects() const { return subject < std::numeric_limits<double>::infinity(); }

  double group;
  double subject = std::numeric_limits<double>::infinity();
};

struct LogitModel {
  // A subject that it does not know has the group's taste.
  double utility(std::span<const float> row, uint32_t subject = kNoSubject) const;
  std::vector<double> log_probabilities(const Matrix& rows, const Trial& trial) const;

  LogitPenalties penalties;
  std::vector<double> weights = {};  // the group's, then each subject's departure from them
};

// Centred rows with no more columns than rows, which give the same fit sooner. A row of zeros stays at the centre.
Matrix compact_rows(Matrix rows);

// Borrows the rows. It is quickest if each subject's trials are together; with no `subjects`, all have one taste.
class LogitLoss {
 public:
  LogitLoss(const Matrix& rows, std::span<const Trial> trials, size_t subjects);

  // The negative log likelihood, without the penalties.
  double at(std::span<const double> weights, std::span<double> gradient = {}) const;
  // By L-BFGS from the model's weights, until a step promises less than `tolerance`.
  void minimize(LogitModel& model, double tolerance) const;

 private:
  // An item as one subject sees it. Trials share these, so each utility is found once.
  struct Cell {
    uint32_t taste;  // the block of weights that is added to the group's, or 0
    uint32_t row;
    double chosen = 0;
    double offered = 0;
  };

  const Matrix* rows_;
  std::vector<Cell> cells_;
  std::vector<uint32_t> options_;   // the cells of one trial after another
  std::vector<uint32_t> sizes_;     // of the trials
  std::vector<double> curvatures_;  // roughly, along each weight
};

}  // namespace shardvec

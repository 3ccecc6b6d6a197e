#include "numerics/logit.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>

namespace shardvec {
namespace {

using Weights = std::vector<double>;

template <class Values>
double dot_with(const double* left, const Values& right) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (size_t k = 0; k < right.size(); ++k) sum += left[k] * right[k];
  return sum;
}

template <class Values>
void add_times(double* sum, double factor, const Values& values) {
  for (const double value : values) *sum++ += factor * value;
}

// A past step, and how the gradient changed over it.
struct Secant {
  Weights step;
  Weights change;
  double product;
};

// The gradient times L-BFGS's estimate of the inverse Hessian, which starts from the given diagonal.
Weights newton_step(Weights gradient, const std::deque<Secant>& past, const Weights& curvatures) {
  Weights shares(past.size());
  for (size_t i = past.size(); i-- > 0;) {
    shares[i] = dot_with(gradient.data(), past[i].step) / past[i].product;
    add_times(gradient.data(), -shares[i], past[i].change);
  }
  std::ranges::transform(gradient, curvatures, gradient.begin(), std::divides());
  for (size_t i = 0; i < past.size(); ++i)
    add_times(gradient.data(), shares[i] - dot_with(gradient.data(), past[i].change) / past[i].product, past[i].step);
  return gradient;
}

// `objective` is convex, and fills in its gradient.
void descend(Weights& weights, const Weights& curvatures, double tolerance,
             const std::function<double(const Weights&, Weights&)>& objective) {
  constexpr size_t kRemembered = 8;
  constexpr size_t kMostSteps = 5000;
  std::deque<Secant> past;
  Weights gradient(weights.size());
  double value = objective(weights, gradient);
  for (size_t steps = 0; steps < kMostSteps; ++steps) {
    const Weights step = newton_step(gradient, past, curvatures);
    const double promised = dot_with(step.data(), gradient);
    Secant secant{weights, gradient, 0};
    for (double length = 1;; length /= 2) {
      weights = secant.step;
      if (!(length * promised > tolerance)) return;
      add_times(weights.data(), -length, step);
      const double reached = objective(weights, gradient);
      if (!std::isfinite(reached) || reached > value - 1e-4 * length * promised) continue;
      value = reached;
      break;
    }
    add_times(secant.step.data(), -1, weights);
    add_times(secant.change.data(), -1, gradient);
    secant.product = dot_with(secant.step.data(), secant.change);
    if (secant.product > 0) past.push_back(std::move(secant));
    if (past.size() > kRemembered) past.pop_front();
  }
}

}  // namespace

double LogitModel::utility(std::span<const float> row, uint32_t subject) const {
  const size_t own = (size_t{subject} + 1) * row.size();
  return dot_with(weights.data(), row) + (own < weights.size() ? dot_with(&weights[own], row) : 0);
}

std::vector<double> LogitModel::log_probabilities(const Matrix& rows, const Trial& trial) const {
  std::vector<double> logs;
  for (const uint32_t option : trial.options) logs.push_back(utility(rows.row(option), trial.subject));
  const double best = std::ranges::max(logs);
  double sum = 0;
  for (const double value : logs) sum += std::exp(value - best);
  for (double& value : logs) value -= best + std::log(sum);
  return logs;
}

Matrix compact_rows(Matrix rows) {
  std::vector<std::span<float>> known;
  for (size_t row = 0; row < rows.rows(); ++row) {
    if (std::ranges::any_of(rows.row(row), [](float value) { return value != 0; })) known.push_back(rows.row(row));
  }
  std::vector<float> mean(rows.dim());
  for (const std::span<float> row : known) add_scaled(mean, row.data(), 1 / static_cast<float>(known.size()));
  for (const std::span<float> row : known) add_scaled(row, mean.data(), -1);
  if (rows.rows() >= rows.dim()) return rows;

  // Gram and Schmidt: each row's coordinates on what the rows up to it span.
  Matrix compact(rows.rows(), rows.rows());
  std::vector<Weights> basis;
  for (size_t row = 0; row < rows.rows(); ++row) {
    Weights rest(rows.row(row).begin(), rows.row(row).end());
    for (size_t k = 0; k < basis.size(); ++k) {
      const double coordinate = dot_with(rest.data(), basis[k]);
      compact.row(row)[k] = static_cast<float>(coordinate);
      add_times(rest.data(), -coordinate, basis[k]);
    }
    const double length = std::sqrt(dot_with(rest.data(), rest));
    if (length < 1e-6) continue;
    compact.row(row)[basis.size()] = static_cast<float>(length);
    add_times(basis.emplace_back(rows.dim()).data(), 1 / length, rest);
  }
  return compact;
}

LogitLoss::LogitLoss(const Matrix& rows, std::span<const Trial> trials, size_t subjects)
    : rows_(&rows), curvatures_((subjects + 1) * rows.dim()) {
  std::vector<uint32_t> latest(rows.rows(), UINT32_MAX);
  for (const Trial& trial : trials) {
    const uint32_t taste = subjects > 0 ? trial.subject + 1 : 0;
    for (const uint32_t row : trial.options) {
      if (latest[row] == UINT32_MAX || cells_[latest[row]].taste != taste) {
        latest[row] = static_cast<uint32_t>(cells_.size());
        cells_.push_back({taste, row});
      }
      ++cells_[options_.emplace_back(latest[row])].offered;
    }
    ++cells_[latest[trial.chosen]].chosen;
    sizes_.push_back(static_cast<uint32_t>(trial.options.size()));
  }
  for (const Cell& cell : cells_) {
    for (size_t k = 0; k < rows.dim(); ++k) {
      // p (1 - p) is about this.
      const double curvature = 0.2 * cell.offered * std::pow(rows.row(cell.row)[k], 2);
      curvatures_[k] += curvature;
      if (cell.taste > 0) curvatures_[cell.taste * rows.dim() + k] += curvature;
    }
  }
}

double LogitLoss::at(std::span<const double> weights, std::span<double> gradient) const {
  const size_t dim = rows_->dim();
  double loss = 0;
  Weights odds;
  for (const Cell& cell : cells_) {
    const std::span<const float> row = rows_->row(cell.row);
    const double utility =
        dot_with(weights.data(), row) + (cell.taste > 0 ? dot_with(&weights[cell.taste * dim], row) : 0);
    loss -= cell.chosen * utility;
    odds.push_back(std::exp(utility));
  }
  Weights expected(cells_.size());
  std::span<const uint32_t> left(options_);
  for (const uint32_t size : sizes_) {
    double sum = 0;
    for (const uint32_t cell : left.first(size)) sum += odds[cell];
    for (const uint32_t cell : left.first(size)) expected[cell] += odds[cell] / sum;
    loss += std::log(sum);
    left = left.subspan(size);
  }
  if (gradient.empty()) return loss;
  std::ranges::fill(gradient, 0);
  for (size_t i = 0; i < cells_.size(); ++i)
    add_times(&gradient[cells_[i].taste * dim], expected[i] - cells_[i].chosen, rows_->row(cells_[i].row));
  for (size_t own = dim; own < gradient.size(); own += dim) add_times(gradient.data(), 1, gradient.subspan(own, dim));
  return loss;
}

void LogitLoss::minimize(LogitModel& model, double tolerance) const {
  Weights penalties(curvatures_.size(), model.penalties.subject);
  std::fill_n(penalties.begin(), rows_->dim(), model.penalties.group);
  Weights curvatures = curvatures_;
  add_times(curvatures.data(), 1, penalties);
  model.weights.resize(penalties.size());
  descend(model.weights, curvatures, tolerance, [&](const Weights& weights, Weights& gradient) {
    double value = at(weights, gradient);
    for (size_t k = 0; k < weights.size(); ++k) {
      value += penalties[k] * weights[k] * weights[k] / 2;
      gradient[k] += penalties[k] * weights[k];
    }
    return value;
  });
}

}  // namespace shardvec

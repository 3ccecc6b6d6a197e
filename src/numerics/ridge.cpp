#include "numerics/ridge.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "numerics/least_squares.hpp"
#include "numerics/statistics.hpp"

namespace shardvec {
namespace {

constexpr size_t kPenalties = 25;

double penalty_at(size_t step) { return std::pow(10, -3 + static_cast<double>(step) / 4); }

// A row's error when it is left out is its residual / (1 - its leverage). The rows are centred.
double leave_one_out_error(const Matrix& rows, std::span<const double> values, const PenalizedEquations& equations,
                           const RidgeModel& fitted) {
  double total = 0;
  for (size_t i = 0; i < rows.rows(); ++i) {
    const double leverage = 1 / static_cast<double>(rows.rows()) + equations.leverage(rows.row(i));
    total += std::pow((values[i] - fitted.predict(rows.row(i))) / (1 - leverage), 2);
  }
  return total;
}

}  // namespace

double RidgeModel::predict(std::span<const float> row) const {
  return std::inner_product(weights.begin(), weights.end(), row.begin(), intercept);
}

RidgeModel fit_ridge(Matrix rows, std::span<const double> values, unsigned threads) {
  const size_t dim = rows.dim();
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  const std::vector<float> centre = subtract_column_means(rows);
  const NormalEquations equations = rotate_to_tridiagonal(rows, threads);
  std::vector<double> products(dim);
  for (size_t i = 0; i < values.size(); ++i) {
    const std::span<const float> row = rows.row(i);
    for (size_t k = 0; k < dim; ++k) products[k] += row[k] * (values[i] - mean);
  }
  std::vector<double> errors(kPenalties);
  parallel_for(kPenalties, threads, [&](size_t step) {
    const PenalizedEquations penalized(equations, penalty_at(step));
    errors[step] = leave_one_out_error(rows, values, penalized, {penalized.solve(products), mean});
  });

  RidgeModel model{{}, 0, penalty_at(std::ranges::min_element(errors) - errors.begin())};
  const std::vector<double> rotated = PenalizedEquations(equations, model.penalty).solve(products);
  for (size_t row = 0; row < dim; ++row) {
    model.weights.push_back(
        std::inner_product(rotated.begin(), rotated.end(), &equations.rotation.values[row * dim], 0.0));
  }
  model.intercept = mean - model.predict(centre);
  return model;
}

std::vector<uint32_t> deal_folds(std::span<const double> values, uint32_t folds, uint64_t seed) {
  std::vector<size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t row) { return std::pair(values[row], row); });
  std::vector<uint32_t> hand(std::min<size_t>(folds, values.size()));
  std::iota(hand.begin(), hand.end(), 0U);
  std::vector<uint32_t> dealt(values.size());
  Random random(seed);
  for (size_t i = 0; i < order.size(); ++i) {
    if (i % hand.size() == 0) random.shuffle(std::span(hand));
    dealt[order[i]] = hand[i % hand.size()];
  }
  return dealt;
}

OutOfFold predict_out_of_fold(const Matrix& rows, std::span<const double> values, std::span<const uint32_t> folds,
                              unsigned threads, const ProgressCallback& progress) {
  std::vector<double> predicted(values.size());
  std::vector<double> standardized(values.size());
  for (uint32_t fold = 0, last = std::ranges::max(folds); fold <= last; ++fold) {
    if (progress) progress({"fitting", "folds", fold, last + 1});
    Matrix training(values.size() - std::ranges::count(folds, fold), rows.dim());
    std::vector<double> known;
    for (uint32_t row = 0; row < values.size(); ++row) {
      if (folds[row] == fold) continue;
      std::ranges::copy(rows.row(row), training.row(known.size()).begin());
      known.push_back(values[row]);
    }
    const RidgeModel model = fit_ridge(std::move(training), known, threads);
    std::vector<double> all;
    for (size_t row = 0; row < values.size(); ++row) all.push_back(model.predict(rows.row(row)));
    const Summary own = summarize(all);
    for (size_t row = 0; row < values.size(); ++row) {
      if (folds[row] != fold) continue;
      predicted[row] = all[row];
      standardized[row] = own.least < own.most ? (all[row] - own.mean) / own.deviation : 0;
    }
  }
  return {predicted, pearson(standardized, values), standardized};
}

}  // namespace shardvec

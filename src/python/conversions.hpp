// How Python's values become the public API's, and back.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <mutex>

#include "shardvec/shardvec.hpp"

namespace py = pybind11;

namespace shardvec::api {

using Texts = std::vector<std::string>;
using Floats = py::array_t<float, py::array::forcecast>;

// What Python gives where a call takes a Monitor, and then polls.
class Watch {
 public:
  using Seen = std::tuple<std::string, std::string, std::uint64_t, std::uint64_t>;

  Monitor monitor() {
    return {[this](const Progress& news) {
              const std::lock_guard lock(mutex_);
              seen_ = {std::string(news.stage), std::string(news.unit), news.done, news.total};
            },
            [this](std::string_view text) {
              const std::lock_guard lock(mutex_);
              warnings_.emplace_back(text);
            },
            &cancelled_};
  }

  void cancel() { cancelled_ = true; }

  std::pair<Seen, std::vector<py::bytes>> poll() {
    const std::lock_guard lock(mutex_);
    const Texts warnings = std::exchange(warnings_, {});
    return {seen_, {warnings.begin(), warnings.end()}};
  }

 private:
  std::mutex mutex_;
  Seen seen_;
  Texts warnings_;
  std::atomic<bool> cancelled_ = false;
};

inline Floats array_of(MatrixView view, py::handle owner) {
  return {{view.rows, view.dim}, {view.stride * sizeof(float), sizeof(float)}, view.data, owner};
}

template <class T>
py::array_t<T> array_of(std::span<const T> values) {
  // Left to itself, pybind11 before 2.12 finds a stride of 0 under NumPy 2.
  return {{values.size()}, {sizeof(T)}, values.data()};
}

// Rows with gaps between them, as ours are, need no copy.
inline MatrixView view_of(Floats& rows) {
  constexpr py::ssize_t kValue = sizeof(float);
  if (rows.ndim() != 2) throw py::value_error("vectors must be a matrix, with a row for each word");
  if (rows.size() == 0) return {nullptr, 0, static_cast<size_t>(rows.shape(1)), 0};
  if (rows.strides(1) != kValue || rows.strides(0) < rows.shape(1) * kValue || rows.strides(0) % kValue != 0)
    rows = Floats(rows.attr("copy")());
  return {rows.data(), static_cast<size_t>(rows.shape(0)), static_cast<size_t>(rows.shape(1)),
          static_cast<size_t>(rows.strides(0) / kValue)};
}

}  // namespace shardvec::api

namespace pybind11::detail {

// For an argument that is made from a `Given`, which lasts as long as the call.
template <class Wanted, class Given>
struct CasterThrough {
  PYBIND11_TYPE_CASTER(Wanted, make_caster<Given>::name);

  bool load(handle source, bool converts) {
    if (!given.load(source, converts)) return false;
    if constexpr (std::is_same_v<Given, shardvec::api::Watch>) {
      value = cast_op<Given&>(given).monitor();
    } else {
      value = cast_op<Given&>(given);
    }
    return true;
  }

  make_caster<Given> given;
};

template <>
struct type_caster<shardvec::api::Monitor> : CasterThrough<shardvec::api::Monitor, shardvec::api::Watch> {};
template <>
struct type_caster<shardvec::api::SettingValue> : CasterThrough<shardvec::api::SettingValue, shardvec::api::Texts> {};
template <>
struct type_caster<std::span<const std::string>> : CasterThrough<std::span<const std::string>, shardvec::api::Texts> {};
template <>
struct type_caster<std::span<const shardvec::api::WordVectors>>
    : CasterThrough<std::span<const shardvec::api::WordVectors>, std::vector<shardvec::api::WordVectors>> {};

}  // namespace pybind11::detail

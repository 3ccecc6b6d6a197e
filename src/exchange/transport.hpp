// How ranks talk. Every call but poll is collective, and only a rank's main thread makes any.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace shardvec {

class Transport {
 public:
  virtual ~Transport() = default;
  virtual unsigned rank() const = 0;
  virtual unsigned ranks() const = 0;
  // Those that share this one's memory, itself included.
  virtual unsigned ranks_on_node() const { return 1; }

  // Starts to send outgoing[r] to each other rank r, and to receive its message, which may be shorter, in incoming[r].
  // The buffers are in use until `finish` returns. `poll` lets the transfer advance in between.
  virtual void start(std::span<const std::string_view> outgoing, std::span<const std::span<char>> incoming) = 0;
  virtual void poll() = 0;
  virtual void finish() = 0;
  // In place of `finish`, after a failure. Returns whether the buffers are now out of use.
  virtual bool abandon() noexcept { return false; }
  // Replaces each value with its sum over the ranks. Counts are exact up to 2^53. One sum at a time, whose values
  // are in use until `finish_sum` returns; it does nothing if none is under way.
  virtual void start_sum(std::span<double> values) = 0;
  virtual void finish_sum() = 0;
  // By this rank, through `start`.
  virtual uint64_t bytes_sent() const = 0;

  bool is_leader() const { return rank() == 0; }

  void sum(std::span<double> values) {
    start_sum(values);
    finish_sum();
  }

  bool any(bool mine) {
    double votes = mine ? 1 : 0;
    sum({&votes, 1});
    return votes > 0;
  }

  std::vector<double> gather(double mine) {
    std::vector<double> values(ranks());
    values[rank()] = mine;
    sum(values);
    return values;
  }
};

// For a process that trains alone.
Transport& single_rank();

}  // namespace shardvec

// How ranks talk. Only a rank's main thread makes calls, and all ranks make the same ones, but for `poll`.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace shardvec {

class Transport {
 public:
  virtual ~Transport() = default;
  virtual unsigned rank() const = 0;
  virtual unsigned ranks() const = 0;
  // Those that share this one's memory, itself included.
  virtual unsigned ranks_on_node() const { return 1; }

  // A transfer is a message from each rank to each other one. The transport owns their memory, so that a rank which
  // fails takes none away from the others. This makes room for messages of that size, while no rank reads any.
  virtual void reserve(size_t bytes) = 0;
  // Where to write the next transfer's message, once the last one has finished. Any thread may ask.
  virtual char* outbox(unsigned to) const = 0;
  // Sends that many bytes of each outbox. `poll` lets the transfer advance until `finish`.
  virtual void start(std::span<const size_t> bytes) = 0;
  virtual void poll() {}
  virtual void finish() = 0;
  // From `finish` until the next `start`. Any thread may ask.
  virtual const char* inbox(unsigned from) const = 0;
  // Replaces each value with its sum over the ranks. Counts are exact up to 2^53. One sum at a time, whose values
  // are in use until `finish_sum` returns; it does nothing if none is under way.
  virtual void start_sum(std::span<double> values) = 0;
  virtual void finish_sum() = 0;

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

  // Copies that rank's `size` bytes over the leader's. No other rank's are touched.
  void send_to_leader(unsigned from, void* bytes, size_t size);

  // By this rank, in transfers.
  uint64_t bytes_sent() const { return bytes_sent_; }

 protected:
  void count_sent(std::span<const size_t> bytes);

 private:
  uint64_t bytes_sent_ = 0;
};

// For a process that trains alone.
Transport& single_rank();

// Ranks as threads of one process: calls work(transport) on each, and rank 0 is the calling thread. When one throws,
// the others' waits end, and the first exception is thrown from here.
void run_ranks_as_threads(unsigned ranks, const std::function<void(Transport&)>& work);

}  // namespace shardvec

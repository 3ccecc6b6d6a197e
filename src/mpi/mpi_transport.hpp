// The Transport of an MPI job. A process has at most one, which starts MPI and ends it.
// Make it first of all: ranks that were given the same CPUs divide them here.
#pragma once

#include <memory>

#include "core/matrix.hpp"
#include "exchange/transport.hpp"

namespace shardvec {

class MpiTransport : public Transport {
 public:
  MpiTransport(int& argc, char**& argv);
  ~MpiTransport() override;

  // Throws if MPI allows no threads, or has not joined the tasks that were started.
  void check_launch() const;
  // Ends every rank at once.
  [[noreturn]] static void abort(int status);

  unsigned rank() const override { return rank_; }
  unsigned ranks() const override { return ranks_; }
  unsigned ranks_on_node() const override { return ranks_on_node_; }
  void reserve(size_t bytes) override;
  char* outbox(unsigned to) const override { return message(to); }
  const char* inbox(unsigned from) const override { return message(ranks_ + from); }
  void start(std::span<const size_t> bytes) override;
  void poll() override;
  void finish() override;
  void start_sum(std::span<double> values) override;
  void finish_sum() override;

 private:
  struct Requests;

  char* message(size_t index) const { return reinterpret_cast<char*>(messages_.data()) + index * message_bytes_; }

  std::unique_ptr<Requests> requests_;
  int thread_level_ = 0;
  unsigned rank_ = 0;
  unsigned ranks_ = 1;
  unsigned ranks_on_node_ = 1;
  size_t message_bytes_ = 0;
  PageBuffer messages_;
};

}  // namespace shardvec

// The Transport of an MPI job. A process has at most one, which starts MPI and ends it.
// Make it first of all: ranks that were given the same CPUs divide them here.
#pragma once

#include <memory>

#include "exchange/transport.hpp"

namespace shardvec {

class MpiTransport : public Transport {
 public:
  MpiTransport(int& argc, char**& argv);
  ~MpiTransport() override;

  // Ends every rank at once.
  [[noreturn]] static void abort(int status);

  unsigned rank() const override { return rank_; }
  unsigned ranks() const override { return ranks_; }
  unsigned ranks_on_node() const override { return ranks_on_node_; }
  void start(std::span<const std::string_view> outgoing, std::span<const std::span<char>> incoming) override;
  void poll() override;
  void finish() override;
  void start_sum(std::span<double> values) override;
  void finish_sum() override;
  uint64_t bytes_sent() const override { return bytes_sent_; }

 private:
  struct Requests;

  std::unique_ptr<Requests> requests_;
  unsigned rank_ = 0;
  unsigned ranks_ = 1;
  unsigned ranks_on_node_ = 1;
  uint64_t bytes_sent_ = 0;
};

}  // namespace shardvec

#include "exchange/transport.hpp"

namespace shardvec {
namespace {

class SingleRank : public Transport {
 public:
  unsigned rank() const override { return 0; }
  unsigned ranks() const override { return 1; }
  void start(std::span<const std::string_view> /*outgoing*/, std::span<const std::span<char>> /*incoming*/) override {}
  void poll() override {}
  void finish() override {}
  void start_sum(std::span<double> /*values*/) override {}
  void finish_sum() override {}
  uint64_t bytes_sent() const override { return 0; }
};

}  // namespace

Transport& single_rank() {
  static SingleRank transport;
  return transport;
}

}  // namespace shardvec

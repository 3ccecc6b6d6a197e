#include "exchange/transport.hpp"

#include <algorithm>
#include <numeric>

namespace shardvec {
namespace {

class SingleRank : public Transport {
 public:
  unsigned rank() const override { return 0; }
  unsigned ranks() const override { return 1; }
  void reserve(size_t /*bytes*/) override {}
  char* outbox(unsigned /*to*/) const override { return nullptr; }
  void start(std::span<const size_t> /*bytes*/) override {}
  void finish() override {}
  const char* inbox(unsigned /*from*/) const override { return nullptr; }
  void start_sum(std::span<double> /*values*/) override {}
  void finish_sum() override {}
};

}  // namespace

void Transport::send_to_leader(unsigned from, void* bytes, size_t size) {
  constexpr size_t kPieceBytes = size_t{2} << 20;
  reserve(kPieceBytes);
  std::vector<size_t> sizes(ranks());
  for (size_t at = 0; at < size; at += kPieceBytes) {
    const size_t piece = std::min(kPieceBytes, size - at);
    if (rank() == from) std::copy_n(static_cast<const char*>(bytes) + at, sizes[0] = piece, outbox(0));
    start(sizes);
    finish();
    if (is_leader()) std::copy_n(inbox(from), piece, static_cast<char*>(bytes) + at);
  }
  any(false);
}

void Transport::count_sent(std::span<const size_t> bytes) {
  bytes_sent_ += std::accumulate(bytes.begin(), bytes.end(), uint64_t{0}) - bytes[rank()];
}

Transport& single_rank() {
  static SingleRank transport;
  return transport;
}

}  // namespace shardvec

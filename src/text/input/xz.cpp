// liblzma decodes blocks on threads of its own, if their headers give their sizes, as those of `xz -T` do.
#include <lzma.h>

#include <array>

#include "text/input/archive.hpp"
#include "text/input/codecs.hpp"

namespace shardvec {
namespace {

struct XzNeeds {
  uint64_t alone = kLzmaMemory;
  std::optional<uint64_t> for_thread = {};
};

// By the first block.
XzNeeds xz_needs(Stream& source) {
  const std::string_view head = source.peek(LZMA_STREAM_HEADER_SIZE + LZMA_BLOCK_HEADER_SIZE_MAX);
  if (head.size() <= LZMA_STREAM_HEADER_SIZE) return {};
  const auto* header = reinterpret_cast<const uint8_t*>(head.data()) + LZMA_STREAM_HEADER_SIZE;
  std::array<lzma_filter, LZMA_FILTERS_MAX + 1> filters{};
  lzma_block block{};
  block.header_size = lzma_block_header_size_decode(header[0]);
  block.filters = filters.data();
  if (LZMA_STREAM_HEADER_SIZE + block.header_size > head.size()) return {};
  if (lzma_block_header_decode(&block, nullptr, header) != LZMA_OK) return {};
  const uint64_t alone = lzma_raw_decoder_memusage(filters.data());
  lzma_filters_free(filters.data(), nullptr);
  if (alone == UINT64_MAX) return {};
  if (std::max(block.compressed_size, block.uncompressed_size) > UINT32_MAX) return {alone};  // or not given
  // A finished block waits while its thread does the next.
  return {alone, alone + block.compressed_size + 2 * block.uncompressed_size};
}

class XzDecoder {
 public:
  XzDecoder(StreamPointer source, DecoderPool* pool) : source_(std::move(source)) {
    const std::optional<uint64_t> memory = xz_needs(*source_).for_thread;
    while (pool != nullptr && memory && leases_.size() < pool->threads()) {
      DecoderPool::Lease lease = pool->lease(*memory);
      if (!lease) break;
      leases_.push_back(std::move(lease));
    }
    lzma_mt options{};
    options.flags = LZMA_CONCATENATED;
    options.threads = std::max<uint32_t>(static_cast<uint32_t>(leases_.size()), 1);
    options.memlimit_threading = leases_.size() * memory.value_or(0);
    options.memlimit_stop = UINT64_MAX;
    if (lzma_stream_decoder_mt(&state_, &options) != LZMA_OK) throw std::bad_alloc();
  }
  XzDecoder(const XzDecoder&) = delete;
  ~XzDecoder() { lzma_end(&state_); }

  size_t produce(std::span<char> buffer) {
    state_.next_out = reinterpret_cast<uint8_t*>(buffer.data());
    state_.avail_out = buffer.size();
    while (state_.avail_out == buffer.size() && !has_ended_) {
      const std::string_view input = source_->peek_some();
      state_.next_in = reinterpret_cast<const uint8_t*>(input.data());
      state_.avail_in = input.size();
      const lzma_ret status = lzma_code(&state_, input.empty() ? LZMA_FINISH : LZMA_RUN);
      source_->skip(input.size() - state_.avail_in);
      has_ended_ = status == LZMA_STREAM_END;
      if (status == LZMA_MEM_ERROR) throw std::bad_alloc();
      if (status == LZMA_BUF_ERROR) fail_stream_at(source_->name(), "xz", "it ends too soon", source_->position());
      // Threads read ahead, so only the place in the text is known.
      if (status != LZMA_OK && !has_ended_)
        fail_stream(source_->name(), "xz",
                    "it is not sound after " + std::to_string(state_.total_out) + " bytes of text");
    }
    return buffer.size() - state_.avail_out;
  }

 private:
  StreamPointer source_;
  std::vector<DecoderPool::Lease> leases_;
  lzma_stream state_ = LZMA_STREAM_INIT;
  bool has_ended_ = false;
};

}  // namespace

uint64_t xz_memory(Stream& source) { return xz_needs(source).alone; }

Stream::Produce xz_decoder(const StreamPointer& source, DecoderPool* pool) {
  return std::bind_front(&XzDecoder::produce, std::make_shared<XzDecoder>(source, pool));
}

}  // namespace shardvec

#include "text/input/read_ahead.hpp"

#include <utility>

namespace shardvec {

DecoderPool::~DecoderPool() {
  std::unique_lock lock(mutex_);
  is_closing_ = true;
  lock.unlock();
  changed_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

DecoderPool::Lease DecoderPool::lease(uint64_t memory) {
  std::unique_lock lock(mutex_);
  // Two pieces for each thread, so that a slow one at the front does not leave the others idle.
  if (threads_ == 1 || leases_ >= 2 * size_t{threads_} || memory > memory_) return nullptr;
  ++leases_;
  memory_ -= memory;
  lock.unlock();
  return {this, [memory](DecoderPool* pool) {
            const std::lock_guard returning(pool->mutex_);
            --pool->leases_;
            pool->memory_ += memory;
          }};
}

std::future<void> DecoderPool::run(std::function<void()> job) {
  std::unique_lock lock(mutex_);
  if (workers_.size() < std::min<size_t>(threads_, leases_)) workers_.emplace_back(&DecoderPool::work, this);
  std::future<void> done = jobs_.emplace_back(std::move(job)).get_future();
  lock.unlock();
  changed_.notify_one();
  return done;
}

void DecoderPool::work() {
  while (true) {
    std::packaged_task<void()> job;  // may hold a lease, and so must outlast the lock
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return is_closing_ || !jobs_.empty(); });
    if (is_closing_) return;
    job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
  }
}

void decode_ahead(const StreamPiece& piece, size_t most) {
  constexpr size_t kUsualRatio = 5;
  size_t wanted = std::min(most, kUsualRatio * piece.bytes->size());
  while (piece.text->peek(wanted).size() == wanted && wanted < most) wanted = std::min(most, 2 * wanted);
}

void ReadAhead::start_more() {
  for (DecoderPool::Lease lease; pool_ != nullptr && !failure_ && (lease || (lease = pool_->lease(memory_)));) {
    try {
      std::optional<StreamPiece> piece = cut_();
      if (!piece) return;
      // What ends one of many short streams must not take the place of work.
      const bool is_free = !piece->text && !started_.empty() && started_.back().piece.text;
      Started started = {std::move(*piece), is_free ? nullptr : std::exchange(lease, nullptr)};
      if (started.piece.text) {
        started.decoded =
            pool_->run([own = started.piece, held = started.lease, most = text_bytes_] { decode_ahead(own, most); });
      }
      started_.push_back(std::move(started));
    } catch (...) {
      failure_ = std::current_exception();
    }
  }
}

bool ReadAhead::next() {
  current_ = {};
  start_more();
  if (started_.empty() && failure_) std::rethrow_exception(failure_);
  if (started_.empty()) return false;
  current_ = std::move(started_.front());
  started_.pop_front();
  return true;
}

void ReadAhead::wait() {
  if (current_.decoded.valid()) current_.decoded.get();
}

}  // namespace shardvec

#include "text/input/meter.hpp"

#include "core/error.hpp"

namespace shardvec {

void InputMeter::add_read(uint64_t bytes) {
  read_ += bytes;
  if (progress_ != nullptr) *progress_ += bytes;
}

void InputMeter::check(uint64_t unpacked) const {
  if (ratio_ == 0 || unpacked <= kFreeBytes || unpacked / ratio_ <= (size_ > 0 ? size_ : read_)) return;
  fail(
      "{}: it unpacks to over {} times its size, as a zip bomb does; if it is sound, unpack it first, or pack it with "
      "⟦max-expansion⟧ 0",
      name_, ratio_);
}

}  // namespace shardvec

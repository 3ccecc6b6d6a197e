#include "kernels/wire.hpp"

#include <cstring>
#include <limits>

#include "targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wire.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shardvec::HWY_NAMESPACE {

template <class Integer, class Values>
HWY_INLINE void encode(Values values, size_t stride, char* out) {
  const hn::Rebind<Integer, Floats> integers;
  // The floor keeps the scale and its inverse normal numbers.
  FloatVector largest = splat(1e-30F);
  for (size_t at = 0; at < stride; at += kLanes) largest = hn::Max(largest, hn::Abs(values(at)));
  const float scale = hn::GetLane(hn::MaxOfLanes(Floats(), largest)) / std::numeric_limits<Integer>::max();
  std::memcpy(out, &scale, sizeof scale);
  auto* const codes = reinterpret_cast<Integer*>(out + sizeof scale);
  const FloatVector inverse = splat(1 / scale);
  for (size_t at = 0; at < stride; at += kLanes)
    hn::StoreU(hn::DemoteTo(integers, hn::NearestInt(hn::Mul(values(at), inverse))), integers, codes + at);
}

template <class Integer, bool kAdds>
HWY_INLINE void decode(const char* in, size_t stride, float* row) {
  float scale = 0;
  std::memcpy(&scale, in, sizeof scale);
  const auto* const codes = reinterpret_cast<const Integer*>(in + sizeof scale);
  for (size_t at = 0; at < stride; at += kLanes) {
    const auto whole =
        hn::PromoteTo(hn::RebindToSigned<Floats>(), hn::LoadU(hn::Rebind<Integer, Floats>(), codes + at));
    store(hn::MulAdd(hn::ConvertTo(Floats(), whole), splat(scale), kAdds ? load(row + at) : splat(0)), row + at);
  }
}

void encode_wide_row(const float* row, size_t stride, char* out) {
  encode<int16_t>([=](size_t at) HWY_ATTR { return load(row + at); }, stride, out);
}

void encode_row_change(const float* from, const float* to, size_t stride, char* out) {
  encode<int8_t>([=](size_t at) HWY_ATTR { return hn::Sub(load(to + at), load(from + at)); }, stride, out);
}

void decode_wide_row(const char* in, size_t stride, float* row) { decode<int16_t, false>(in, stride, row); }
void add_row_change(const char* in, size_t stride, float* row) { decode<int8_t, true>(in, stride, row); }

}  // namespace shardvec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shardvec {

HWY_EXPORT(encode_wide_row);
HWY_EXPORT(decode_wide_row);
HWY_EXPORT(encode_row_change);
HWY_EXPORT(add_row_change);

void encode_wide(const float* row, size_t stride, char* out) {
  HWY_DYNAMIC_DISPATCH(encode_wide_row)(row, stride, out);
}
void decode_wide(const char* in, size_t stride, float* row) { HWY_DYNAMIC_DISPATCH(decode_wide_row)(in, stride, row); }
void add_change(const char* in, size_t stride, float* row) { HWY_DYNAMIC_DISPATCH(add_row_change)(in, stride, row); }

void encode_change(const float* from, const float* to, size_t stride, char* out) {
  HWY_DYNAMIC_DISPATCH(encode_row_change)(from, to, stride, out);
}

}  // namespace shardvec
#endif

#include "formats/codes.h"

#include "core/dispatch.h"
#include "core/error.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/codes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace esker::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Goes from `i` by whole vectors, and stops at a void. In float, one code in some hundreds would not be the nearest.
template <class D>
HWY_INLINE Index quantise_from(D d, Index i, const float* heights, Index count, Range range, bool swap,
                               std::uint8_t* out) {
  const hn::Rebind<float, D> floats;
  const hn::Rebind<std::int32_t, D> integers;
  const hn::Rebind<std::uint16_t, D> codes;
  const auto lanes = Index(hn::Lanes(d));
  const auto low = hn::Set(d, range.low);
  const auto span = hn::Set(d, range.span() > 0 ? range.span() : 1);
  const auto top = hn::Set(d, range.span() > 0 ? kTopCode : 0);
  for (; i + lanes <= count; i += lanes) {
    const auto height = hn::PromoteTo(d, hn::LoadU(floats, heights + i));
    if (!hn::AllTrue(d, hn::Eq(height, height))) break;
    const auto share = hn::Min(hn::Max((height - low) / span, hn::Zero(d)), hn::Set(d, 1));
    auto code = hn::DemoteTo(codes, hn::DemoteTo(integers, share * top + hn::Set(d, 0.5)));
    if (swap) code = hn::Or(hn::ShiftLeft<8>(code), hn::ShiftRight<8>(code));
    hn::StoreU(code, codes, reinterpret_cast<std::uint16_t*>(out) + i);
  }
  return i;
}

Index quantise_kernel(const float* heights, Index count, Range range, bool swap, std::uint8_t* out) {
  const Index done = quantise_from(hn::ScalableTag<double>(), 0, heights, count, range, swap, out);
  return quantise_from(hn::CappedTag<double, 1>(), done, heights, count, range, swap, out);
}

}  // namespace esker::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace esker {

void quantise(const float* heights, Index count, Range range, std::endian order, std::uint8_t* out,
              const std::filesystem::path& file) {
  if (ESKER_DISPATCH(quantise_kernel)(heights, count, range, order != std::endian::native, out) < count) {
    throw InputError("cannot write " + file.string() + ": the terrain has voids, which 16-bit samples cannot hold",
                     "write .tif or .r32, which keep them");
  }
}

}  // namespace esker
#endif

// How each type of fractal adds up its octaves.
#if defined(ESKER_NOISE_SUM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ESKER_NOISE_SUM_INL
#undef ESKER_NOISE_SUM_INL
#else
#define ESKER_NOISE_SUM_INL
#endif

#include "ops/noise/lattice-inl.h"

HWY_BEFORE_NAMESPACE();
namespace esker::noise::HWY_NAMESPACE {

// `weight` is what the octaves so far allow of the next.
struct Sum {
  Floats total;
  Floats weight;
};
HWY_INLINE Sum empty_sum() { return {all(0.0F), all(1.0F)}; }

template <Type Kind>
inline constexpr bool kWeighted = Kind == Type::hetero || Kind == Type::hybrid || Kind == Type::ridged;

template <Type Kind>
HWY_INLINE void add_filler(Sum& sum, const Filler& filler) {
  const Floats w = sum.weight;
  if constexpr (Kind == Type::hetero) {
    sum.total = sum.total + w * all(filler.linear);
  } else if constexpr (kWeighted<Kind>) {
    sum.total = sum.total + w * (all(filler.linear) + w * (all(filler.square) + w * all(filler.cube)));
  }
}

// CPUs disagree on the sign of Max(-0, 0), but a weight of either sign adds the same to a total, which is never -0.
template <Type Kind>
HWY_INLINE void add_octave(Sum& sum, Floats noise, const Pattern& pattern, const Octave& octave) {
  const Floats amplitude = all(octave.amplitude);
  if constexpr (Kind == Type::turbulence) {
    sum.total = sum.total + amplitude * hn::Abs(noise);
  } else if constexpr (Kind == Type::hetero) {
    sum.total = sum.total + (amplitude * noise + all(octave.lift)) * sum.weight;
    sum.weight = hn::Max(sum.total, all(0.0F));
  } else if constexpr (Kind == Type::hybrid) {
    const Floats signal = (noise + all(pattern.offset)) * sum.weight;
    sum.total = sum.total + amplitude * signal;
    sum.weight = hn::Min(hn::Max(signal * all(pattern.gain), all(0.0F)), all(1.0F));
  } else if constexpr (Kind == Type::ridged) {
    const Floats ridge = all(pattern.offset) - hn::Abs(noise);
    const Floats signal = ridge * ridge * sum.weight;
    sum.total = sum.total + amplitude * signal;
    sum.weight = hn::Min(signal * all(pattern.gain), all(1.0F));
  } else {
    sum.total = sum.total + amplitude * noise;
  }
}

template <Type Kind>
HWY_INLINE Floats height_of(Sum sum, const Plan& plan) {
  add_filler<Kind>(sum, plan.filler);
  return sum.total * all(plan.scale) + all(plan.bias);
}

// Calls Kernel<type>::run.
template <template <Type> class Kernel, class... Arguments>
void run_for(Type type, const Arguments&... arguments) {
  switch (type) {
    case Type::smooth:
    case Type::fbm: return Kernel<Type::fbm>::run(arguments...);
    case Type::turbulence: return Kernel<Type::turbulence>::run(arguments...);
    case Type::hetero: return Kernel<Type::hetero>::run(arguments...);
    case Type::hybrid: return Kernel<Type::hybrid>::run(arguments...);
    case Type::ridged: return Kernel<Type::ridged>::run(arguments...);
  }
}

}  // namespace esker::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

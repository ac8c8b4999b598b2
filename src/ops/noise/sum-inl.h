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

// `weight` is what the octaves so far allow of the next; see Octave for its unit.
struct Sum {
  Floats total;
  Floats weight;
};
HWY_INLINE Sum empty_sum() { return {all(0.0F), all(1.0F)}; }

template <Type Kind>
inline constexpr bool kWeighted = Kind == Type::hetero || Kind == Type::hybrid || Kind == Type::ridged;

template <Type Kind>
HWY_INLINE void add_filler(Sum& sum, const Filler& filler) {
  if constexpr (Kind == Type::hetero) {
    sum.total = sum.total + sum.weight * all(filler.linear);
  } else if constexpr (kWeighted<Kind>) {
    const Floats w = sum.weight * all(filler.unit);
    sum.total = sum.total + w * (all(filler.linear) + w * (all(filler.square) + w * all(filler.cube)));
  }
}

// `scaled` is the basis times the octave's factor, plus its lift.
// CPUs disagree on the sign of Max(-0, 0), but a weight of either sign adds the same to a total, which is never -0.
template <Type Kind>
HWY_INLINE void add_scaled(Sum& sum, Floats scaled, const Octave& octave) {
  if constexpr (Kind == Type::turbulence) {
    sum.total = sum.total + hn::Abs(scaled);
  } else if constexpr (Kind == Type::hetero) {
    sum.total = sum.total + scaled * sum.weight;
    sum.weight = hn::Max(sum.total, all(0.0F));
  } else if constexpr (Kind == Type::hybrid) {
    const Floats term = scaled * sum.weight;
    sum.total = sum.total + term;
    sum.weight = hn::Min(hn::Max(term, all(0.0F)), all(octave.ceiling));
  } else if constexpr (Kind == Type::ridged) {
    const Floats ridge = all(octave.crest) - hn::Abs(scaled);
    const Floats term = ridge * ridge * sum.weight;
    sum.total = sum.total + term;
    sum.weight = hn::Min(term, all(octave.ceiling));
  } else {
    sum.total = sum.total + scaled;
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

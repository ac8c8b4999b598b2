// Single scattering in air that thins exponentially (Nishita et al. 1993), with the constants of src/render/planet.
// Lengths are scale heights. A flat world stands on the north pole of an Earth.
uniform bool hasAir;
uniform vec3 airEye;  // From the planet's centre, in the space where the planet is a sphere.
uniform float airRadius;
uniform float airStretch;
uniform float airScale;  // Scale heights in a metre.
uniform float exposure;

const vec3 GAS = vec3(0.03, 0.068, 0.16);
const vec3 DUST = vec3(0.006);
const vec3 DEPTH = GAS + DUST;
const float AIR_TOP = 10.0;

float daylight(float sine) { return smoothstep(-0.14, 0.3, sine); }

vec3 sunlight(float density, float sine) {
  if (!hasAir) return vec3(smoothstep(-0.02, 0.01, sine));
  return exp(-DEPTH * density / (max(sine, 0.0) + 0.03)) * smoothstep(-0.04, 0.02, sine);
}

vec3 skylight(float sine) {
  return hasAir ? vec3(0.08, 0.105, 0.15) * daylight(sine) + vec3(0.02, 0.03, 0.05) : vec3(0.008);
}

// `light` from `metres` away, where only `veil` of the air counts.
vec3 throughAir(vec3 light, vec3 direction, float metres, float veil, int steps) {
  if (!hasAir) return light;
  vec3 along = normalize(direction * vec3(1, 1, airStretch));
  float nearest = -dot(airEye, along);
  float miss = length(airEye + along * nearest);
  float top = airRadius + AIR_TOP;
  if (miss >= top) return light;
  float reach = sqrt((top - miss) * (top + miss));
  float enter = max(nearest - reach, 0.0);
  float leave = min(nearest + reach, metres * airScale);
  if (enter >= leave) return light;

  float cosine = dot(direction, sun);
  float spread = 1.5776 - 1.52 * cosine;
  vec3 scattered = (GAS * 0.1875 * (1.0 + cosine * cosine) + DUST * 0.1056 / (spread * sqrt(spread))) / DEPTH;
  // Steps are shortest about the ray's lowest point.
  float lowest = clamp(nearest, enter, leave);
  float first = lowest > enter ? -1.0 : 0.0;
  float last = lowest < leave ? 1.0 : 0.0;
  float far = leave;
  for (int i = 1; i <= steps; ++i) {
    float root = mix(last, first, float(i) / float(steps));
    float near = mix(lowest, root > 0.0 ? leave : enter, root * root);
    vec3 at = airEye + along * (0.5 * (near + far));
    float radius = length(at);
    float density = exp(min(airRadius - radius, 0.0));
    float sine = dot(at, sun) / radius;
    float day = daylight(sine);
    vec3 glow = sunlight(density, sine) * scattered + vec3(0.08, 0.13, 0.25) * day * day * day;
    light = mix(glow, light, exp(-DEPTH * density * veil * (far - near)));
    far = near;
  }
  return light;
}

// Narkowicz's fit to a film's curve.
vec3 develop(vec3 light) {
  vec3 x = 0.72 * exposure * light;
  return pow(clamp(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 0.0, 1.0), vec3(1.0 / 2.2));
}

// With `light` behind it. Below a flat world's horizon, it is as it is on the horizon.
vec3 skyColor(vec3 light, vec3 direction) {
  if (!planet && direction.z < 0.0) direction = normalize(vec3(direction.xy, 0));
  return develop(throughAir(light, direction, 1e12, 1.0, 10));
}

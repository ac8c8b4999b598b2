// Where a fragment is, and the shadow that a flat world's land casts there.
in vec3 place;

uniform sampler2D relief;
uniform vec3 eye;  // From the planet's centre, or from a flat world's north-west corner.
uniform vec2 worldSize;
uniform vec3 levels;  // The lowest ground, the lowest dry ground, and the highest.

float reliefAt(vec2 offset) {
  vec2 size = vec2(textureSize(relief, 0));
  vec2 at = (eye.xy + place.xy + offset) / worldSize * vec2(1, -1);
  return textureLod(relief, (at * (size - 1.0) + 0.5) / size, 0.0).r * (levels.z - levels.y);
}

// Walks toward the sun in steps that lengthen, as far as the world's edge.
float sunshine(float here, float texel) {
  vec2 toward = normalize(sun.xy);
  float rise = sun.z / length(sun.xy);
  float clearance = 1.0;
  for (float run = 1.5 * texel; run * rise + here < levels.z - levels.y; run *= 1.35) {
    vec2 at = (eye.xy + place.xy + toward * run) / worldSize;
    if (max(abs(at.x - 0.5), abs(at.y + 0.5)) > 0.5) break;
    clearance = min(clearance, rise + (here - reliefAt(toward * run)) / run);
  }
  return smoothstep(-0.06, 0.05, clearance);
}

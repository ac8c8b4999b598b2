// Where a fragment is, and the shadow that a flat world's land casts there.
in vec3 place;

uniform sampler2D relief;
uniform vec2 reliefSize;    // Metres: all of a world with edges, or the part of an endless one that is near.
uniform vec2 reliefLevels;  // The height at a value of 0, and the rise from there to 1.
uniform vec3 eye;           // From the planet's centre, or from the relief's north-west corner.
uniform vec2 worldSize;
uniform vec3 levels;  // The lowest ground, the lowest dry ground, and the highest.

float reliefAt(vec2 offset) {
  vec2 size = vec2(textureSize(relief, 0));
  vec2 at = (eye.xy + place.xy + offset) / reliefSize * vec2(1, -1);
  return textureLod(relief, (at * (size - 1.0) + 0.5) / size, 0.0).r * reliefLevels.y;
}

// How fully the relief counts here. Endless land goes on past it, so there it fades toward its edges.
float reliefShare() {
  vec2 apart = abs((eye.xy + place.xy) / reliefSize - vec2(0.5, -0.5));
  return horizon > 0.0 ? 1.0 - smoothstep(0.35, 0.48, max(apart.x, apart.y)) : 1.0;
}

// Walks toward the sun in steps that lengthen, as far as the relief's edge.
float sunshine(float here, float texel) {
  vec2 toward = normalize(sun.xy);
  float rise = sun.z / length(sun.xy);
  float clearance = 1.0;
  for (float run = 1.5 * texel; run * rise + here < reliefLevels.y; run *= 1.35) {
    vec2 at = (eye.xy + place.xy + toward * run) / reliefSize;
    if (max(abs(at.x - 0.5), abs(at.y + 0.5)) > 0.5) break;
    clearance = min(clearance, rise + (here - reliefAt(toward * run)) / run);
  }
  return mix(1.0, smoothstep(-0.06, 0.05, hasAir ? clearance : 8.0 * clearance), reliefShare());
}

// A column and row; and 0 on the ground, or else a wall's side, 1 to 4, which is negative at the wall's foot.
in vec3 position;

uniform vec3 center;
uniform vec2 corner;  // The first column and row.
uniform vec4 walls;   // 1 for each of west, east, north and south that is the edge of the world.
uniform float base;   // The height of the walls' feet.

out vec3 place;
out vec2 cell;
out float morph;
out float height;
flat out int wall;

#ifdef SWELL
uniform sampler2D shape;  // The frame before, and the frame after.
uniform sampler2D look;
uniform float share;
uniform vec2 worldSize;
uniform vec3 levels;

vec4 vertex() {
  vec2 size = vec2(textureSize(shape, 0));
  vec2 at = cell / (2.0 * CELLS);
  vec2 texel = (at * (size - 1.0) + 0.5) / size;
  morph = share;
  float level = levels.y + mix(texture(shape, texel).w, texture(look, texel).w, share);
  return vec4((at - 0.5) * worldSize * vec2(1, -1), level, level);
}
#else
uniform sampler2D shape;
uniform float morphs[9];
uniform int stride;
uniform int coarseStep;  // These three are the tile's Joints.
uniform int seam;
uniform bool inherited;

float morphAt(ivec2 at) {
  ivec2 part = ivec2(greaterThan(at, ivec2(0))) + ivec2(equal(at, ivec2(CELLS)));
  return morphs[3 * part.y + part.x];
}

// As Tile::offset in src/globe, where the parent is drawn with its vertices `apart`.
vec4 morphed(ivec2 at, ivec2 apart) {
  ivec2 ratio = ivec2(coarseStep, 2);
  ivec2 coarse = ivec2(0, int(CELLS) + 1);
  vec4 start = texelFetch(shape, coarse + at / (ratio * apart) * apart, 0) +
               texelFetch(shape, coarse + (at + (ratio - 1) * apart) / (ratio * apart) * apart, 0);
  return mix(0.5 * start, texelFetch(shape, at, 0), morphAt(at));
}

// Every `stride`th vertex is drawn. The wider tile across a seam has only every second of those.
vec4 vertex() {
  ivec2 at = ivec2(cell);
  morph = morphAt(at);
  if (at.y != seam) return morphed(at, ivec2(stride));
  ivec2 apart = ivec2(inherited ? 2 * stride : stride, stride);
  ivec2 aside = ivec2(at.x % (2 * stride), 0);
  return 0.5 * (morphed(at - aside, apart) + morphed(at + aside, apart));
}
#endif

void main() {
  cell = corner + position.xy;
  wall = int(abs(position.z));
  vec4 point = vertex();
  if (position.z < 0.0 && walls[wall - 1] > 0.0) point.zw += base - point.w;
  place = center + point.xyz;
  height = point.w;
  gl_Position = project(place);
}

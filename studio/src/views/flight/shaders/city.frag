flat in vec3 facing;
flat in vec3 paint;
out vec4 pixel;

// The sun, sky and air of land.frag. A wall also sees the sunlit ground, which fills half of its view.
void main() {
  float metres = length(place);
  gl_FragDepth = log2(1.0 + metres) / 40.0;
  vec3 up = planet ? normalize((eye + place) * vec3(1, 1, airStretch * airStretch)) : vec3(0, 0, 1);
  float sine = dot(up, sun);
  vec3 sunny = sunlight(1.0, sine);
  if (!planet) {
    float height = max(eye.z + place.z - reliefLevels.x, reliefAt(vec2(0)));
    sunny *= sunshine(height, reliefSize.x / float(textureSize(relief, 0).x));
  }
  vec3 color = pow(paint, vec3(2.2)) * 0.66;
  vec3 albedo = color * (1.0 - 0.33 * smoothstep(0.2, 0.8, color.g));
  float open = 0.55 + 0.45 * dot(facing, up);
  // Ground on the sun's side is lit, and that on the other lies in the building's shadow.
  vec3 bounce = vec3(0.2, 0.19, 0.14) * (1.0 - open) * (1.0 + 0.6 * dot(facing, sun)) * smoothstep(0.0, 0.5, sine);
  vec3 light = albedo * (sunny * max(dot(facing, sun), 0.0) + skylight(sine) * open + bounce);
  pixel = vec4(develop(throughAir(light, place / metres, metres, 0.3, planet ? 5 : 1)), 1);
}

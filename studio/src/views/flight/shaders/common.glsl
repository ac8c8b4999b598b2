precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler3D;

// Positions are metres from the camera, along the axes of space.
uniform mat3 toView;  // To right, up and forward.
uniform vec2 zoom;
uniform bool planet;
uniform float horizon;  // Metres that endless land is seen for; 0 for any other.
uniform vec3 sun;

const float CELLS = 128.0;
const float NEAR = 0.05;

// There is no far plane: each fragment writes a logarithmic depth.
vec4 project(vec3 position) {
  vec3 view = toView * position;
  return vec4(view.xy * zoom, 0.5 * view.z - 1.5 * NEAR, view.z);
}

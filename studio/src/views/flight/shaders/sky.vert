in vec3 position;
out vec3 ray;

void main() {
  ray = vec3(position.xy / zoom, 1) * toView;
  gl_Position = vec4(position.xy, 1, 1);
}

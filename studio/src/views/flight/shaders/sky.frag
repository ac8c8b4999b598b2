in vec3 ray;
out vec4 pixel;

void main() {
  vec3 direction = normalize(ray);
  float below = planet || horizon > 0.0 ? 0.0 : max(-direction.z, 0.0);
  vec3 disc = vec3(30, 28, 25) * (1.0 - smoothstep(0.006, 0.009, distance(direction, sun)));
  vec3 sky = skyColor(disc, direction);
  // A world with edges stands against a backdrop that darkens from the horizon.
  vec3 backdrop = mix(vec3(0.27, 0.33, 0.41), vec3(0.085, 0.1, 0.125), smoothstep(0.1, 0.85, below));
  sky = mix(backdrop, sky, exp(-6.0 * below * smoothstep(0.0, 0.06, below)));
  if (!hasAir) {
    pixel = vec4(develop(disc), 1);
    return;
  }
  float dither = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) / 255.0;
  pixel = vec4(max(sky, vec3(0.02, 0.024, 0.035)) + dither, 1);
}

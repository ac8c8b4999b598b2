in vec3 position;
in vec3 normal;
in vec3 color;

uniform mat4 modelMatrix;  // Only a shift: from the camera to the mesh's origin.

out vec3 place;
flat out vec3 facing;
flat out vec3 paint;

void main() {
  place = modelMatrix[3].xyz + position;
  facing = normal;
  paint = color;
  gl_Position = project(place);
}

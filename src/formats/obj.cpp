#include "formats/obj.h"

#include <charconv>

namespace esker {
namespace {

template <class Number, class... Format>
void put(ByteStream& out, char before, Number number, Format... format) {
  std::array<char, 32> text{before};
  out.text({text.data(), std::to_chars(text.data() + 1, text.data() + text.size(), number, format...).ptr});
}

}  // namespace

void write_obj(const Mesh& mesh, std::string_view comment, const ByteSink& sink) {
  ByteStream out(sink);
  out.text("# ");
  out.text(comment);
  for (const Float3& position : mesh.positions) {
    out.text("\nv");
    // More digits than a float needs, so that a reader of doubles gets the same surface.
    for (const float part : y_up(position)) put(out, ' ', part, std::chars_format::general, 12);
  }
  for (const auto [u, v] : mesh.uvs) {
    out.text("\nvt");
    put(out, ' ', u);
    put(out, ' ', 1 - v);  // From the picture's bottom.
  }
  for (const Float3& normal : mesh.normals) {
    out.text("\nvn");
    for (const float part : y_up(normal)) put(out, ' ', part, std::chars_format::fixed, 5);
  }
  out.text("\ns 1");
  for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
    if (i % 3 == 0) out.text("\nf");
    for (const char before : {' ', '/', '/'}) put(out, before, mesh.indices[i] + 1);
  }
  out.text("\n");
  out.flush();
}

}  // namespace esker

// Another recipe that a layer lays from zero, and where it lies. One that works on the ground beneath never gets here:
// its layers join the stack when the recipe is loaded (recipe/includes.h).
#pragma once

#include "engine/node.h"
#include "engine/parameters.h"
#include "engine/recipe.h"

namespace esker {

// The keys of op = "recipe", but for its variables.
struct IncludeKeys {
  enum class Start { zero, ground };

  std::string path;
  std::optional<Vec2> at;
  double rotation = 0;
  std::optional<double> feather;
  Start start = Start::zero;

  template <class Owner>
  static void describe(Parameters<Owner>& p) {
    p.file("path", &IncludeKeys::path, "A recipe, from this one's folder; variables = { NAME = VALUE } sets its own")
        .required();
    p.place("at", &IncludeKeys::at,
            "Where its world's middle goes or, if it has no size, its (0, 0); by default it is not moved");
    p.angle("rotation", &IncludeKeys::rotation, "Turns it anticlockwise").only_with("at");
    p.length("feather", &IncludeKeys::feather,
             "How far inside its world's edge it reaches full strength; by default 1/5 of the shorter side");
    p.choice("start", static_cast<Start Owner::*>(&IncludeKeys::start), {"zero", "ground"},
             "What its layers lie on; by default the ground if the first of them needs some, and otherwise zero")
        .default_value = {};
  }
};

// Turns and moves a recipe's own coordinates into the world's.
struct Frame {
  Vec2 from;        // This point of the recipe
  Vec2 to;          // lies here.
  Vec2 axis{1, 0};  // The direction of its own x.

  Vec2 own_offset(Vec2 offset) const { return {dot(axis, offset), cross(axis, offset)}; }
  Vec2 in_world(Vec2 own) const {
    const Vec2 offset = own - from;
    return to + axis * offset.x + Vec2{-axis.y, axis.x} * offset.y;
  }
};

struct Included {
  Recipe recipe;
  std::string name;  // For messages.
  Frame frame;
  bool has_edges = false;  // It acts within its own world only.
  double feather = 0;
  bool is_placed = false;

  // Of where it acts.
  Hash footprint_key() const {
    const auto [from, to, axis] = frame;
    Hash key = mix(mix_grid(0, {recipe.world.grid.extent}), has_edges);
    for (const double number : {from.x, from.y, to.x, to.y, axis.x, axis.y, feather}) key = mix_number(key, number);
    return key;
  }
};

}  // namespace esker

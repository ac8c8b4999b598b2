// Brush strokes, kept as vectors. Where they lie is the layer's footprint, so all other ground keeps its bits.
#include <fmt/format.h>

#include "core/text.h"
#include "engine/op_type.h"
#include "ops/strokes/coats.h"
#include "ops/strokes/softened.h"

namespace esker::ops {
namespace {

using shapes::Patch;
using strokes::Brushwork;
using strokes::Coats;
using strokes::Mark;
using strokes::Stroke;

using Sums = Patch::Array<double>;

// What the tools share.
struct Brush {
  enum class Tool { raise, smooth, paint };

  Tool tool = Tool::raise;
  Rows rows;  // It gives the key its shape. The strokes are stored in `all`, with their places in the recipe.
  std::vector<Stroke> all;

  static constexpr auto name = "strokes";
  static constexpr auto summary = "Brush strokes that raise, lower or smooth the ground, or paint a mask";
  static constexpr Worlds worlds = Worlds::both;

  template <class Op>
  static void describe(Parameters<Op>& p) {
    p.template choice<Tool>("tool", &Op::tool, {"raise", "smooth", "paint"},
                            "Add `amount` metres; move toward a blur; or move a field toward 1, or 0 if `amount` is "
                            "negative");
    p.number("strokes", &Op::rows, "A row each: radius in metres, amount, then x and y of each point")
        .within(-kFarthest, kFarthest)
        .items(0, strokes::kMostStrokes)
        .each_of_length(4, 2 + 2 * strokes::kMostPointsInStroke)
        .store = [](void* op, const Value& value) { static_cast<Op*>(op)->all = strokes::read_strokes(value); };
  }

  std::shared_ptr<const Brushwork> lay_out(const Setting& setting) const {
    const Range allowed = tool == Tool::raise ? Range{-kHighest, kHighest} : Range{tool == Tool::paint ? -1.0 : 0, 1};
    for (const Stroke& stroke : all) {
      if (stroke.amount >= allowed.low && stroke.amount <= allowed.high) continue;
      stroke.fail(fmt::format("has an amount of {}", stroke.amount),
                  fmt::format("with this tool, its second number is from {} to {}", allowed.low, allowed.high));
    }
    return std::make_shared<const Brushwork>(all, setting);
  }

  void prepare(const Setting& setting) {
    brushwork_ = lay_out(setting);
    if (!all.empty()) shapes::warn_if_outside(setting, brushwork_->bounds(), "the brushwork");
  }

  Footprint footprint(const Setting& setting) const {
    return [this, brushwork = lay_out(setting)](const Block& block) {
      Sums cover;
      brushwork->paint(
          block, 0, [&] { cover = {}; }, [&](const Mark& mark) { add_cover(mark, cover); },
          [&](const Patch& patch) { patch.each_sample([&](Index i, float& out) { out = float(cover[i]); }); });
    };
  }

  // What strokes that are too fine for the grid have yet to show. The engine weighs it by the footprint. Where such a
  // stroke is itself the footprint, the engine allows for its crest; beneath a broader one, this must.
  void bound_hidden_strokes(const Block& block) const {
    Sums cover;
    Sums faint;
    Sums hidden;
    brushwork_->paint(
        block, 0, [&] { cover = faint = hidden = {}; },
        [&](const Mark& mark) {
          add_cover(mark, cover);
          if (mark.fade == 1) return;
          add_cover(mark, faint);
          mark.each([&, lost = std::abs(mark.amount) * (1 - mark.fade)](Index i, double weight) {
            hidden[i] += lost * std::min(2 * weight, 1.0);
          });
        },
        [&](const Patch& patch) {
          patch.each_sample(
              [&](Index i, float& out) { out = float(hidden[i] / (cover[i] > faint[i] ? cover[i] : 1)); });
        });
  }

 protected:
  void add_cover(const Mark& mark, Sums& cover) const {
    if (tool == Tool::raise) {
      mark.each([&, fade = mark.fade](Index i, double weight) { cover[i] = std::max(cover[i], weight * fade); });
    } else {
      mark.each([&, strength = std::abs(mark.amount) * mark.fade](Index i, double weight) {
        cover[i] += (1 - cover[i]) * (weight * strength);
      });
    }
  }

  std::shared_ptr<const Brushwork> brushwork_;
};

struct Raise : Brush {
  static constexpr Role role = Role::generator;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::footprint, Hook::error_bound};

  // The sum of the strokes, over the footprint by which the engine will multiply it.
  void apply(const Block& block) const {
    Sums cover;
    Sums sum;
    brushwork_->paint(
        block, 0, [&] { cover = sum = {}; },
        [&](const Mark& mark) {
          add_cover(mark, cover);
          mark.each([&, rise = mark.amount * mark.fade](Index i, double weight) { sum[i] += weight * rise; });
        },
        [&](const Patch& patch) {
          patch.each_sample([&](Index i, float& out) { out = cover[i] > 0 ? float(sum[i] / cover[i]) : 0; });
        });
  }

  void error_bound(const Block& block) const { bound_hidden_strokes(block); }
};

struct Paint : Brush {
  static constexpr Role role = Role::source;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::footprint, Hook::error_bound};

  void prepare(const Setting& setting) {
    Brush::prepare(setting);
    if (setting.in_field || all.empty()) return;
    setting.warn(
        "tool = \"paint\" moves the ground's height toward 1 m or 0 m; to paint a mask, put the layer under "
        "[[field.NAME]]");
  }

  void apply(const Block& block) const {
    Coats coats;
    brushwork_->paint(
        block, 0, [&] { coats.clear(); },
        [&](const Mark& mark) { coats.lay(mark, [value = mark.amount > 0 ? 1.0 : 0.0](Index) { return value; }); },
        [&](const Patch& patch) { patch.each_sample([&](Index i, float& out) { out = coats.colour(i, 0); }); });
  }

  void error_bound(const Block& block) const { bound_hidden_strokes(block); }
};

struct Smooth : Brush {
  static constexpr Role role = Role::filter;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::footprint};

  void prepare(const Setting& setting) {
    Brush::prepare(setting);
    setting.read_also(strokes::softened(all, brushwork_, setting));
  }

  // A blur spreads a void, so ground near one is left as it is.
  static void apply(const Block& block) {
    block.generate([soft = block.fields[0], ground = block.input](Index c, Index r) {
      return std::isnan(soft(c, r)) ? ground(c, r) : soft(c, r);
    });
  }
};

const OpType* type_for_tool(const Table& layer) {
  static const OpType smooth = op_type<Smooth>();
  static const OpType paint = op_type<Paint>();
  const Entry* entry = layer.find("tool");
  const auto* text = entry != nullptr ? entry->value.as<std::string>() : nullptr;
  const std::string tool = text != nullptr ? lowercase(*text) : "";
  return tool == "smooth" ? &smooth : tool == "paint" ? &paint : nullptr;
}

}  // namespace

OpType brush_strokes() {
  OpType type = op_type<Raise>();
  type.variant = type_for_tool;
  return type;
}

}  // namespace esker::ops

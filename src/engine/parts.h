// An op may be built from private ops, each with a reach of its own. So its study of the ground can run on a coarse
// grid, or on a planet's charts, while its last step is as sharp as the output.
#pragma once

#include "engine/op_type.h"
#include "engine/surface.h"

namespace esker {

// A private op, as it lies over its input. Its samples are made only where something reads them.
class Part {
 public:
  // In a layer's `prepare`. `op` is ready to run, and has been made from the setting and the layer's keys alone.
  // Two parts of one layer differ in their op's name, or in what they read. `fields` are its blocks' fields.
  template <IsOp Op>
  Part(const Setting& setting, Op op, const std::optional<Surface>& input, const std::vector<Surface>& fields = {}) {
    static const OpType type = op_type<Op>();
    std::unique_ptr<AnyOp> erased = type.create();
    *static_cast<Op*>(erased->members()) = std::move(op);
    bind(setting, type, std::move(erased), input, fields);
  }

  // 0 is its result. Its `outputs` follow, unless it runs on charts or on another grid.
  Surface surface(std::size_t output = 0) const;

 private:
  void bind(const Setting& setting, const OpType& type, std::unique_ptr<AnyOp> op, const std::optional<Surface>& input,
            const std::vector<Surface>& fields);

  std::shared_ptr<const struct BoundOp> bound_;
  Grid world_;
};

// What such an op has in common with any other. It adds its `name`, its `role` and its `hooks`.
template <class Op>
struct PrivateOp {
  static constexpr auto summary = "";
  static constexpr Worlds worlds = Worlds::both;
  static void describe(Parameters<Op>& /*none*/) {}
};

}  // namespace esker

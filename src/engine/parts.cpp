#include "engine/parts.h"

#include "engine/op_node.h"

namespace esker {

void Part::bind(const Setting& setting, const OpType& type, std::unique_ptr<AnyOp> op,
                const std::optional<Surface>& input, const std::vector<Surface>& fields) {
  BoundOp bound{.type = &type, .op = std::move(op), .blame = setting.blame(), .bakes = setting.bakes()};
  bound.input = input ? input->node() : nullptr;
  bound.key = mix(mix_text(setting.key(), type.name), input ? input->key() : 0);
  for (const Surface& field : fields) {
    bound.fields.push_back(field.node());
    bound.key = mix(bound.key, field.key());
  }
  bound_ = std::make_shared<const BoundOp>(std::move(bound));
  world_ = {setting.extent, 257, 257, setting.wrap, setting.planet};
}

Surface Part::surface(std::size_t output) const { return Surface(op_node(bound_, output, world_)); }

}  // namespace esker

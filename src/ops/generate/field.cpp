// Brings a field into a stack.
#include "engine/op_type.h"

namespace esker::ops {
namespace {

struct Field {
  std::string from;

  static constexpr auto name = "field";
  static constexpr auto summary = "Another field's values, to combine or to use as heights";
  static constexpr Role role = Role::source;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply};

  static void describe(Parameters<Field>& p) { p.field("from", &Field::from, "The field's name").required(); }

  static void apply(const Block& block) { copy(block.fields[0], block.out); }
};

}  // namespace

OpType field() { return op_type<Field>(); }

}  // namespace esker::ops

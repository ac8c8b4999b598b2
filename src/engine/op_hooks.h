// The hooks that an op may have, which engine/op.h describes, and the check that it has those it lists.
#pragma once

#include <concepts>

#include "engine/op.h"

namespace esker {

template <class Op, Hook kHook>
inline constexpr bool kLists = Op::hooks.has(kHook);

// A hook is listed exactly if it is there, with its name and signature, so a slip in either fails to compile. The
// compiler quotes the line that does not hold.
// clang-format off
template <class Op>
concept IsOp =
    requires(Parameters<Op>& parameters) {
      { Op::name } -> std::convertible_to<std::string>;
      { Op::summary } -> std::convertible_to<std::string>;
      { Op::role } -> std::convertible_to<Role>;
      { Op::worlds } -> std::convertible_to<Worlds>;
      { Op::hooks } -> std::convertible_to<Hooks>;
      Op::describe(parameters);
    } &&
    (kLists<Op, Hook::apply> || kLists<Op, Hook::bake>) &&
    (kLists<Op, Hook::apply> == requires(const Op op, const Block& block) { op.apply(block); }) &&
    (kLists<Op, Hook::bake> == requires(const Op op, const Baking& baking) { op.bake(baking); }) &&
    (kLists<Op, Hook::prepare> == requires(Op op, const Setting& setting) { op.prepare(setting); }) &&
    (kLists<Op, Hook::reach> == requires(const Op op, const Grid& grid) { op.reach(grid); }) &&
    (kLists<Op, Hook::reads> == requires(const Op op, const Grid& grid) { op.reads(grid, Window()); }) &&
    (kLists<Op, Hook::bounds> == requires(const Op op) { op.bounds(std::size_t(0)); }) &&
    (kLists<Op, Hook::footprint> == requires(const Op op, const Setting& setting) { op.footprint(setting); }) &&
    (kLists<Op, Hook::native_grid> == requires(const Op op, const Setting& setting) { op.native_grid(setting); }) &&
    (kLists<Op, Hook::error_bound> == requires(const Op op, const Block& block) { op.error_bound(block); }) &&
    (kLists<Op, Hook::ready> == requires(const Op op, const Grid& grid) { op.ready(grid, Progress()); }) &&
    (kLists<Op, Hook::features> == requires(const Op op, const FeatureRequest& request) { op.features(request); }) &&
    (kLists<Op, Hook::drainage> == requires(const Op op) { op.drainage(); }) &&
    (kLists<Op, Hook::bedding> == requires(const Op op) { op.bedding(); }) &&
    (kLists<Op, Hook::site> == requires(const Op op, const Setting& setting) { op.site(setting, Table()); }) &&
    (kLists<Op, Hook::road> == requires(const Op op, const Setting& s, std::vector<Road>& all) { op.add_roads(s, all); }) &&
    (kLists<Op, Hook::outputs> == requires { Op::outputs; }) &&
    (kLists<Op, Hook::drafts> == requires { Op::drafts; });
// clang-format on

}  // namespace esker

// An op with its type erased, as the registry lists it and the engine runs it.
#pragma once

#include "engine/op_hooks.h"

namespace esker {

class AnyOp {
 public:
  virtual ~AnyOp() = default;
  virtual void* members() = 0;  // For Parameter::store.
  virtual void prepare(const Setting& setting) = 0;
  virtual Reach reach(const Grid& grid) const = 0;
  virtual std::optional<Window> reads(const Grid& grid, const Window& window) const = 0;
  virtual void apply(const Block& block) const = 0;
  virtual void error_bound(const Block& block) const = 0;
  virtual std::vector<Raster> bake(const Baking& baking) const = 0;
  virtual std::optional<Range> bounds(std::size_t output) const = 0;
  virtual Footprint footprint(const Setting& setting) const = 0;
  virtual std::optional<Georeference> native_grid(const Setting& setting) const = 0;
  virtual void ready(const Grid& grid, const Progress& progress) const = 0;
  virtual Features features(const FeatureRequest& request) const = 0;
  virtual std::shared_ptr<const hydrology::Drainage> drainage() const = 0;
  virtual std::shared_ptr<const ops::Bedding> bedding() const = 0;
  virtual bool seeks_site() const = 0;
  virtual Table site(const Setting& setting, Table keys) const = 0;
  virtual void add_roads(const Setting& setting, std::vector<Road>& roads) const = 0;
  virtual bool regrades() const = 0;
  virtual void regrade(const Block& block) const = 0;
  virtual std::optional<double> road_height(std::size_t line, double station) const = 0;
  virtual CutAndFill cut_and_fill(const Grid& grid) const = 0;
};

struct OpType {
  std::string name;
  std::string summary;
  Role role = Role::generator;
  std::vector<Parameter> parameters;
  std::vector<std::string> outputs;
  std::unique_ptr<AnyOp> (*create)() = nullptr;  // Null if this build lacks the op.
  Worlds worlds = Worlds::flat;
  Hooks hooks;
  // Of an op that names files: mixes in what changes when the file or folder at `path` does.
  Hash (*mix_file)(Hash seed, const std::string& path) = nullptr;
  // Of an op that, with some keys, has another role or other hooks: the type for those keys, or null for this one.
  const OpType* (*variant)(const Table& layer) = nullptr;

  bool runs_on(const Grid& grid) const { return worlds != (grid.planet ? Worlds::flat : Worlds::planets); }
  bool reads_input() const { return role == Role::filter || role == Role::measure; }
};

using Registry = std::vector<OpType>;

namespace detail {

template <class Op>
class ErasedOp final : public AnyOp {
 public:
  void* members() override { return &op_; }
  void prepare([[maybe_unused]] const Setting& setting) override {
    if constexpr (kLists<Op, Hook::prepare>) op_.prepare(setting);
  }
  Reach reach([[maybe_unused]] const Grid& grid) const override {
    if constexpr (kLists<Op, Hook::reach>) return op_.reach(grid);
    return Reach::point();
  }
  std::optional<Window> reads([[maybe_unused]] const Grid& grid, [[maybe_unused]] const Window& window) const override {
    if constexpr (kLists<Op, Hook::reads>) return op_.reads(grid, window);
    return {};
  }
  void apply([[maybe_unused]] const Block& block) const override {
    if constexpr (kLists<Op, Hook::apply>) op_.apply(block);
  }
  void error_bound([[maybe_unused]] const Block& block) const override {
    if constexpr (kLists<Op, Hook::error_bound>) op_.error_bound(block);
  }
  std::vector<Raster> bake([[maybe_unused]] const Baking& baking) const override {
    if constexpr (kLists<Op, Hook::bake>) return op_.bake(baking);
    return {};
  }
  std::optional<Range> bounds([[maybe_unused]] std::size_t output) const override {
    if constexpr (kLists<Op, Hook::bounds>) return op_.bounds(output);
    return {};
  }
  Footprint footprint([[maybe_unused]] const Setting& setting) const override {
    if constexpr (kLists<Op, Hook::footprint>) return op_.footprint(setting);
    return {};
  }
  std::optional<Georeference> native_grid([[maybe_unused]] const Setting& setting) const override {
    if constexpr (kLists<Op, Hook::native_grid>) return op_.native_grid(setting);
    return {};
  }
  void ready([[maybe_unused]] const Grid& grid, [[maybe_unused]] const Progress& progress) const override {
    if constexpr (kLists<Op, Hook::ready>) op_.ready(grid, progress);
  }
  Features features([[maybe_unused]] const FeatureRequest& request) const override {
    if constexpr (kLists<Op, Hook::features>) return op_.features(request);
    return {};
  }
  std::shared_ptr<const hydrology::Drainage> drainage() const override {
    if constexpr (kLists<Op, Hook::drainage>) return op_.drainage();
    return {};
  }
  std::shared_ptr<const ops::Bedding> bedding() const override {
    if constexpr (kLists<Op, Hook::bedding>) return op_.bedding();
    return {};
  }
  bool seeks_site() const override {
    if constexpr (kLists<Op, Hook::site>) return op_.seeks_site();
    return false;
  }
  Table site([[maybe_unused]] const Setting& setting, Table keys) const override {
    if constexpr (kLists<Op, Hook::site>)
      return op_.site(setting, std::move(keys));
    else
      return keys;
  }
  void add_roads([[maybe_unused]] const Setting& setting, [[maybe_unused]] std::vector<Road>& roads) const override {
    if constexpr (kLists<Op, Hook::road>) op_.add_roads(setting, roads);
  }
  bool regrades() const override {
    if constexpr (kLists<Op, Hook::road>) return op_.regrades();
    return false;
  }
  void regrade([[maybe_unused]] const Block& block) const override {
    if constexpr (kLists<Op, Hook::road>) op_.regrade(block);
  }
  std::optional<double> road_height([[maybe_unused]] std::size_t line, [[maybe_unused]] double station) const override {
    if constexpr (kLists<Op, Hook::road>) return op_.road_height(line, station);
    return {};
  }
  CutAndFill cut_and_fill([[maybe_unused]] const Grid& grid) const override {
    if constexpr (kLists<Op, Hook::road>) return op_.cut_and_fill(grid);
    return {};
  }

 private:
  Op op_{};
};

}  // namespace detail

template <IsOp Op>
OpType op_type() {
  OpType type{Op::name, Op::summary, Op::role, Parameters<Op>::table()};
  if constexpr (kLists<Op, Hook::outputs>) type.outputs.assign(Op::outputs.begin(), Op::outputs.end());
  type.worlds = Op::worlds;
  type.hooks = Op::hooks;
  type.create = []() -> std::unique_ptr<AnyOp> { return std::make_unique<detail::ErasedOp<Op>>(); };
  return type;
}

}  // namespace esker

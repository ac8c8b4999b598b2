// What must hold for every op. These tests know ops only by their tables of parameters.
#include "ops/registry.h"

#include <gtest/gtest.h>

#include <chrono>

#include "core/parallel.h"
#include "core/simd.h"
#include "engine/layer.h"
#include "formats/heightmap.h"
#include "support/files.h"
#include "support/recipes.h"

namespace esker::test {
namespace {

using Type = Parameter::Type;
using Shape = Parameter::Shape;

constexpr Vec2 kSize{8000, 6000};
constexpr Index kSmallBake = 65;  // Samples a side.

bool is_numeric(const Parameter& parameter) { return parameter.type < Type::boolean; }

void for_each_number(Value& value, const std::function<void(double&)>& visit) {
  if (auto* number = std::get_if<double>(&value.data)) visit(*number);
  if (auto* list = std::get_if<Value::List>(&value.data)) {
    for (Value& item : *list) for_each_number(item, visit);
  }
}

// Makes valid layers of one op, with moderate values.
class Drawer {
 public:
  Drawer(const OpType& type, std::string heightmap) : type_(type), heightmap_(std::move(heightmap)) {}

  Index between(Index low, Index high) { return low + Index(random() * double(high - low + 1)); }

  Value value(const Parameter& parameter) {
    if (is_numeric(parameter) && !parameter.default_value.absent()) {
      Value near = parameter.default_value;
      const double factor = 0.5 + random();
      for_each_number(near, [&](double& n) { n = fit(parameter, n == 0 ? number(parameter, 0, 4) : n * factor); });
      if (parameter.shape != Shape::interval || !detail::Slot<Range>::from(near).empty()) return near;
    }
    const int items = int(std::clamp(3.0, parameter.count.low, parameter.count.high));
    switch (parameter.shape) {
      case Shape::single: return item(parameter, 0, 1);
      case Shape::pair:
      case Shape::interval: return list(parameter, 2);
      case Shape::list: return list(parameter, items);
      case Shape::rows: return rows(parameter, items);
    }
    return {};
  }

  // Also gives the keys that this one needs, and takes away its rivals.
  void give(Table& layer, const Parameter& parameter, const Value& given) {
    for (const auto& [key, choices] : parameter.conditions) {
      const Parameter alone{.conditions = {{key, choices}}};
      if (unmet_condition(alone, layer, type_.parameters) == nullptr) continue;
      const Parameter& needed = *std::ranges::find(type_.parameters, key, &Parameter::name);
      give(layer, needed, choices.empty() ? value(needed) : Value{choices[between(0, std::ssize(choices) - 1)]});
    }
    for (const Parameter& other : type_.parameters) {
      if (std::ranges::count(other.rivals, parameter.name) + std::ranges::count(parameter.rivals, other.name) > 0) {
        layer.erase(other.name);
      }
    }
    layer.set({parameter.name, {}, given});
  }

  // Drops keys that have lost their effect, and adds those that are required.
  Table completed(Table layer) {
    for (const Parameter& parameter : type_.parameters) {
      if (unmet_condition(parameter, layer, type_.parameters) != nullptr) {
        layer.erase(parameter.name);
      } else if (layer.find(parameter.name) == nullptr && parameter.is_required) {
        give(layer, parameter, value(parameter));
      }
    }
    return layer;
  }

  Table with(const Parameter& parameter, const Value& given) {
    Table layer = plainest();
    give(layer, parameter, given);
    return completed(layer);
  }

  // The defaults, each choice, then random values.
  std::vector<Table> layers(int random_ones) {
    std::vector<Table> all{completed(plainest())};
    for (const Parameter& parameter : type_.parameters) {
      for (const std::string& choice : parameter.choices) {
        if (to_text({choice}) != to_text(parameter.default_value)) all.push_back(with(parameter, {choice}));
      }
    }
    for (int i = 0; i < random_ones; ++i) {
      Table layer = plainest();
      for (const Parameter& parameter : type_.parameters) {
        if (random() < 0.4 && layer.find(parameter.name) == nullptr) give(layer, parameter, value(parameter));
      }
      if (i % 2 == 0) layer.set({"mask", {}, {std::string(i % 4 == 0 ? "patches" : "!patches")}});
      if (i % 3 == 0) layer.set({"opacity", {}, {random()}});
      all.push_back(completed(layer));
    }
    return all;
  }

 private:
  double random() { return unit(mix(mix_text(0, type_.name), ++draws_)); }

  // Ops that let the recipe choose their bake get a small one.
  Table plainest() {
    Table layer;
    const auto bake = std::ranges::find(type_.parameters, "bake", &Parameter::name);
    if (bake != type_.parameters.end() && bake->type == Type::integer) give(layer, *bake, {fit(*bake, kSmallBake)});
    return layer;
  }

  static double fit(const Parameter& parameter, double number) {
    return std::clamp(parameter.type == Type::integer ? std::round(number) : number, parameter.limits.low,
                      parameter.limits.high);
  }

  // From the i-th of n equal parts of the usual range, so that lists rise.
  double number(const Parameter& parameter, int i, int n) {
    if (parameter.type == Type::place) return fit(parameter, kSize.y * (0.1 + 0.8 * random()));
    Range usual{0.1, 4};
    if (parameter.type == Type::integer) usual = {1, 8};
    if (parameter.type == Type::angle) usual = {5, 85};
    if (parameter.type == Type::length) usual = {kSize.x / 100, kSize.x / 4};
    if (parameter.type == Type::rise) usual = {10, 300};
    if (parameter.type == Type::level) usual = {-200, 200};
    usual = {fit(parameter, usual.low), fit(parameter, usual.high)};
    return fit(parameter, usual.low + usual.span() * (i + random()) / n);
  }

  Value item(const Parameter& parameter, int i, int n) {
    switch (parameter.type) {
      case Type::boolean: return {random() < 0.5};
      case Type::choice: return {parameter.choices[between(0, std::ssize(parameter.choices) - 1)]};
      case Type::file: return {heightmap_};
      case Type::text: return parameter.default_value.absent() ? Value{std::string("text")} : parameter.default_value;
      case Type::field: return {std::string("patches")};
      default: return {number(parameter, i, n)};
    }
  }

  Value list(const Parameter& parameter, int count) {
    Value::List items(count);
    for (int i = 0; i < count; ++i) items[i] = item(parameter, i, count);
    return {items};
  }

  Value rows(const Parameter& parameter, int count) {
    const double wanted = parameter.type == Type::place ? 2 : count;
    const auto length = std::size_t(std::clamp(wanted, parameter.row_length.low, parameter.row_length.high));
    Value::List all;
    for (int i = 0; i < count; ++i) {
      Value::List row(length);
      for (Value& each : row) each = item(parameter, i, count);
      all.push_back({row});
    }
    return {all};
  }

  const OpType& type_;
  std::string heightmap_;
  int draws_ = 0;
};

Index baked_samples(const Terrain& terrain) {
  const Reach reach = terrain.layers().back().reach;
  return reach.kind == Reach::Kind::whole && reach.grid ? reach.grid->whole().samples() : 0;
}

bool all_finite(const Raster& heights) {
  const Statistics statistics = statistics_of(heights.view());
  return statistics.voids == 0 && std::isfinite(statistics.range.span());
}

Raster streamed(const Terrain& terrain, const Window& window) {
  Raster result(window, kVoid);
  terrain.heights().stream(terrain.world().grid, window,
                           [&](ConstView band) { copy(band, result.view().crop(band.window)); });
  return result;
}

class EveryOp : public testing::TestWithParam<std::string> {
 protected:
  EveryOp() {
    Raster hills(41, 31);
    for (Index i = 0; i < hills.window().samples(); ++i) hills.samples()[i] = float(100 * unit(mix(1, i)));
    const auto writer = create_heightmap(folder_ / "hills.r32", {41, 31, {{}, kSize}, {200, 200}});
    writer->write(hills.view());
    writer->commit();
  }
  void TearDown() override { cap_simd(""); }

  // One key a line, so that an error quotes only the key that it points at.
  std::string recipe(const Table& layer, int resolution, bool wrap) const {
    std::string text = "world = {size = [8000, 6000], resolution = " + std::to_string(resolution) +
                       ", wrap = " + to_text({wrap}) + R"(}
field.patches = [{op = "noise", type = "smooth", wavelength = 2000, amplitude = 3, base = -1}]
[[layer]]
op = "noise"
wavelength = 2000
octaves = 4
[[layer]]
op = ")" + type_.name + "\"\n";
    for (const Entry& entry : layer.entries) text += entry.key + " = " + to_text(entry.value) + "\n";
    return text;
  }

  // Each run has a terrain of its own, so that all that is prepared or baked is made again.
  void expect_same_bits(const std::string& text, const Raster& expected, bool with_every_target) {
    const std::vector<std::string> targets = available_simd();
    const Window& whole = expected.window();
    const std::size_t runs = with_every_target ? std::max<std::size_t>(targets.size(), 3) : 1;
    for (std::size_t run = 0; run < runs; ++run, ++turn_) {
      const int threads = std::array{1, 2, 7}[turn_ % 3];
      cap_simd(targets[turn_ % targets.size()]);
      SCOPED_TRACE(current_simd() + " on " + std::to_string(threads) + " threads");
      with_threads(threads, [&] {
        const Terrain terrain = load(text);
        const Grid& grid = terrain.world().grid;
        for (const Index width : {Index(1), drawer_.between(2, 17), drawer_.between(18, 70)}) {
          const Index height = drawer_.between(1, 20);
          const Window part{whole.column + drawer_.between(0, width == 1 ? 30 : whole.width - width),
                            whole.row + drawer_.between(0, whole.height - height), width, height};
          const Window moved{part.column - (grid.columns - 1), part.row + (grid.rows - 1), width, height};
          EXPECT_TRUE(same_bits(terrain.heights().read(grid, part).view(), expected.view().crop(part)))
              << width << " x " << height << " at " << part.column << ", " << part.row;
          EXPECT_TRUE(!grid.wrap || same_bits(terrain.heights().read(grid, moved).view(), expected.view().crop(part)))
              << "a wrapped world does not repeat";
        }
        EXPECT_TRUE(same_bits(streamed(terrain, whole).view(), expected.view()));
      });
    }
    cap_simd("");
  }

  void expect_same_bits_from_every_draw(bool wrap) {
    constexpr Index kBakingBudget = 1 << 21;  // Samples. Past it, draws are spared all but one run; later, all.
    const std::vector<Table> layers = drawer_.layers(8);
    Index baked = 0;
    int ran = 0;
    int refused = 0;
    for (const Table& layer : layers) {
      if (baked > 2 * kBakingBudget) break;
      const std::string text = recipe(layer, 161, wrap);
      SCOPED_TRACE(text);
      Raster expected;
      try {
        const Terrain terrain = load(text);
        if (ran > 0 && baked_samples(terrain) > kBakingBudget) continue;
        baked += baked_samples(terrain);
        expected = terrain.heights().read(terrain.world().grid, terrain.world().grid.whole().grown({13, 7}));
      } catch (const InputError& error) {
        if (wrap && error.cause().find("wrap") != std::string::npos) continue;
        ASSERT_NE(&layer, layers.data()) << "its defaults are refused: " << error.what();
        ++refused;
        continue;
      }
      EXPECT_TRUE(all_finite(expected));
      expect_same_bits(text, expected, ran++ == 0 || baked < kBakingBudget / 2);
    }
    EXPECT_LE(refused, ran);
    EXPECT_TRUE(wrap || ran > 0);
  }

  // The error, if there is one. A limit may stand for minutes of work, which is begun but not waited for.
  std::string try_briefly(const std::string& text) const {
    constexpr Index kLargestBake = 1 << 21;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(300);
    const Progress hurried{[&](std::string_view stage, double) {
      if (stage != "sampling" && std::chrono::steady_clock::now() > deadline) throw Cancelled();
    }};
    try {
      const Terrain terrain = load(text);
      if (baked_samples(terrain) > kLargestBake) return "";
      EXPECT_TRUE(all_finite(terrain.heights().read(terrain.world().grid, terrain.world().grid.whole(), hurried)));
    } catch (const InputError& error) {
      return error.what();
    } catch (const Cancelled&) {
      return "";
    }
    return "";
  }

  const OpType& type_ = *std::ranges::find(ops::registry(), GetParam(), &OpType::name);
  TempFolder folder_;
  Drawer drawer_{type_, (folder_ / "hills.r32").string()};
  std::size_t turn_ = 0;
};

TEST_P(EveryOp, GivesTheSameBitsForAnyWindowThreadsAndTarget) { expect_same_bits_from_every_draw(false); }

TEST_P(EveryOp, RepeatsExactlyOnAWrappedWorldOrSaysItCannot) { expect_same_bits_from_every_draw(true); }

TEST_P(EveryOp, IsFiniteAtEachLimitAndRefusesWhatIsPastIt) {
  for (const Parameter& parameter : type_.parameters) {
    if (!is_numeric(parameter)) continue;
    for (const bool high : {false, true}) {
      const auto recipe_with = [&](double number) {
        Value value = drawer_.value(parameter);
        std::vector<double*> numbers;
        for_each_number(value, [&](double& each) { numbers.push_back(&each); });
        *(high ? numbers.back() : numbers.front()) = number;
        return recipe(drawer_.with(parameter, value), 33, false);
      };
      const double limit = high ? parameter.limits.high : parameter.limits.low;
      const double outward = high ? 1 : -1;
      const std::string at = recipe_with(limit);
      SCOPED_TRACE(at);
      const std::string error = try_briefly(at);
      EXPECT_TRUE(error.empty() || error.find(parameter.name) != std::string::npos) << error;
      const double past = parameter.type == Type::integer ? limit + outward : std::nextafter(limit, outward * HUGE_VAL);
      EXPECT_NE(try_briefly(recipe_with(past)).find('"' + parameter.name + "\" must be from"), std::string::npos);
    }
  }
}

TEST_P(EveryOp, DeclaresEachKeyOnceWithHelpAndAValidDefault) {
  EXPECT_FALSE(type_.summary.empty());
  const auto declared = [&](const std::string& key) {
    return std::ranges::count(type_.parameters, key, &Parameter::name);
  };
  for (const Parameter& parameter : type_.parameters) {
    SCOPED_TRACE(parameter.name);
    EXPECT_FALSE(parameter.help.empty());
    EXPECT_EQ(declared(parameter.name), 1);
    EXPECT_EQ(std::ranges::count(layer_parameters(), parameter.name, &Parameter::name), 0);
    for (const auto& condition : parameter.conditions) EXPECT_EQ(declared(condition.key), 1);
    for (const std::string& rival : parameter.rivals) EXPECT_EQ(declared(rival), 1);
    Value fallback = parameter.default_value;
    for_each_number(fallback, [&](double number) {
      EXPECT_GE(number, parameter.limits.low);
      EXPECT_LE(number, parameter.limits.high);
    });
  }
}

std::vector<std::string> op_names() {
  std::vector<std::string> names;
  for (const OpType& type : ops::registry()) {
    if (type.worlds != Worlds::planets) names.push_back(type.name);
  }
  return names;
}

INSTANTIATE_TEST_SUITE_P(Registry, EveryOp, testing::ValuesIn(op_names()), [](const auto& op) { return op.param; });

}  // namespace
}  // namespace esker::test

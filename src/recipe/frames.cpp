#include "recipe/frames.h"

#include <fmt/format.h>

#include "core/text.h"
#include "engine/included.h"
#include "engine/layer.h"

namespace esker {
namespace {

bool moves(const Layer& layer) {
  const auto has = [&](const char* key) {
    return std::ranges::count(layer.type->parameters, key, &Parameter::name) > 0;
  };
  return layer.enabled && has("time") && has("loop");
}

void advance_recipe(Recipe& recipe, double share, const Registry& registry, std::optional<double>& common_loop) {
  const auto advance = [&](std::vector<Table>& tables, const std::string& field) {
    const std::vector<Layer> stack = read_stack(tables, field, recipe, registry);
    for (std::size_t i = 0; i < stack.size(); ++i) {
      if (tables[i].included) {
        const auto later = std::make_shared<Included>(*tables[i].included);
        advance_recipe(later->recipe, share, registry, common_loop);
        tables[i].included = later;
      }
      if (!moves(stack[i])) continue;
      const Table arguments = instantiate(stack[i], recipe).arguments;
      const Entry* loop = arguments.find("loop");
      if (loop == nullptr) {
        throw InputError(tables[i].where, fmt::format("{} has no loop to take frames from", stack[i].blame->label),
                         "give its length in seconds, as loop = 20");
      }
      const double seconds = *loop->value.as<double>();
      if (common_loop.value_or(seconds) != seconds) {
        throw InputError(loop->value.where, "the layers' loops differ", fmt::format("make each {}", *common_loop));
      }
      common_loop = seconds;
      const Entry* time = arguments.find("time");
      const double start = time != nullptr ? *time->value.as<double>() : 0;
      const Location where = tables[i].place_of("time");
      tables[i].set({"time", where, {start + share * seconds, where}});
    }
  };
  advance(recipe.layers, "");
  for (FieldRecipe& field : recipe.fields) advance(field.layers, field.name);
}

}  // namespace

Recipe later_in_loop(Recipe recipe, double share, const Registry& registry) {
  std::optional<double> common_loop;
  advance_recipe(recipe, share, registry, common_loop);
  if (!common_loop) throw InputError("no layer of this recipe moves, so it has no frames", "leave out --frames");
  return recipe;
}

std::optional<double> loop_seconds(const Recipe& recipe, const Registry& registry) {
  // Reading a stack checks every number in it, so one that cannot move is not read.
  const auto may_loop = [](const Table& layer) { return layer.included || layer.find("loop") != nullptr; };
  if (std::ranges::none_of(recipe.layers, may_loop)) return std::nullopt;
  for (const Layer& layer : read_stack(recipe.layers, "", recipe, registry)) {
    if (const auto inner = layer.table->included ? loop_seconds(layer.table->included->recipe, registry) : std::nullopt)
      return inner;
    if (!moves(layer)) continue;
    const Table arguments = instantiate(layer, recipe).arguments;
    const Entry* loop = arguments.find("loop");
    return loop != nullptr ? std::optional(*loop->value.as<double>()) : std::nullopt;
  }
  return std::nullopt;
}

std::filesystem::path frame_path(const std::filesystem::path& pattern, Index frame) {
  constexpr std::string_view kSlot = "{frame}";
  const std::string number = fmt::format("{:04}", frame);
  std::string path = pattern.string();
  const std::size_t slot = path.find(kSlot);
  if (slot != std::string::npos) return path.replace(slot, kSlot.size(), number);
  std::size_t ending = pattern.extension().string().size();
  if (lowercase(pattern.stem().extension().string()) == ".cog") ending += 4;  // It is part of the format's extension.
  return path.insert(path.size() - ending, "_" + number);
}

}  // namespace esker

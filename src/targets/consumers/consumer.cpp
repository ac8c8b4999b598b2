#include "targets/consumers/consumer.h"

#include <fmt/format.h>

#include "targets/consumers/export_context.h"
#include "targets/consumers/gazebo.h"
#include "targets/consumers/godot.h"
#include "targets/consumers/mujoco.h"
#include "targets/consumers/unity.h"
#include "targets/consumers/unreal.h"

namespace esker {
namespace {

struct Consumer {
  const char* name;
  const char* title;
  void (*write)(ExportContext&);
};

constexpr Consumer kConsumers[]{
    {"unreal", "Unreal", write_unreal}, {"unity", "Unity", write_unity},    {"godot", "Godot", write_godot},
    {"mujoco", "MuJoCo", write_mujoco}, {"gazebo", "Gazebo", write_gazebo},
};

Consumer consumer_named(const std::string& name, std::vector<std::string> names = {}) {
  for (const Consumer& consumer : kConsumers) {
    if (name == consumer.name) return consumer;
    names.emplace_back(consumer.name);
  }
  throw InputError(fmt::format("esker cannot build for \"{}\"", name), suggest(name, names));
}

}  // namespace

void check_consumer(const std::string& name, std::vector<std::string> others) {
  consumer_named(name, std::move(others));
}

ConsumerReport export_for_consumer(const Terrain& terrain, const ConsumerRequest& request, const Progress& progress) {
  const Consumer consumer = consumer_named(request.consumer);
  ExportContext context(terrain, request, consumer.title, progress);
  consumer.write(context);
  return context.report;
}

}  // namespace esker

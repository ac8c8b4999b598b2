#include "targets/consumers/consumer.h"

#include "targets/consumers/export_context.h"

// One line a consumer. Each names the function, at the end of the consumer's own file, that declares it.
#define ESKER_CONSUMERS(CONSUMER) \
  CONSUMER(unreal_consumer)       \
  CONSUMER(unity_consumer)        \
  CONSUMER(godot_consumer)        \
  CONSUMER(mujoco_consumer)       \
  CONSUMER(gazebo_consumer)

namespace esker {

#define ESKER_DECLARE_CONSUMER(consumer) Consumer consumer();
ESKER_CONSUMERS(ESKER_DECLARE_CONSUMER)

const std::vector<Consumer>& consumers() {
#define ESKER_LIST_CONSUMER(consumer) consumer(),
  static const std::vector<Consumer> all{ESKER_CONSUMERS(ESKER_LIST_CONSUMER)};
  return all;
}

namespace {

// Never null.
const Consumer* find_consumer(const std::string& name) {
  std::vector<std::string> names;
  for (const Consumer& consumer : consumers()) {
    if (consumer.name == name) return &consumer;
    names.push_back(consumer.name);
  }
  throw InputError("esker cannot build for \"" + name + '"', suggest(name, names));
}

}  // namespace

ConsumerReport export_for_consumer(const Terrain& terrain, const ConsumerRequest& request, const Progress& progress) {
  const Consumer* consumer = find_consumer(request.consumer);
  ExportContext context(terrain, request, consumer->title, progress);
  consumer->write(context);
  return context.report;
}

}  // namespace esker

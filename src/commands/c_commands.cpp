// The C API's commands.
#include "api/c_handles.h"

namespace esker::api::c {
namespace {

esker_status reported(esker_bytes** text, esker_bytes** json, const auto& command) {
  if (text != nullptr) *text = nullptr;
  if (json != nullptr) *json = nullptr;
  return guarded([&] {
    const v1::Report report = command();
    auto own_text = std::make_unique<esker_bytes>(esker_bytes{report.text});
    auto own_json = std::make_unique<esker_bytes>(esker_bytes{report.json});
    if (text != nullptr) *text = own_text.release();
    if (json != nullptr) *json = own_json.release();
  });
}

}  // namespace
}  // namespace esker::api::c

using namespace esker::api::c;

esker_status esker_terrain_write(const esker_terrain* terrain, const char* output, const char* const* keys,
                                 size_t key_count, const esker_progress* progress, esker_bytes** text,
                                 esker_bytes** json) {
  return reported(text, json, [&] {
    return terrain_of(terrain).write(text_of(output, "output"), keys_of(keys, key_count), progress_of(progress));
  });
}

esker_status esker_terrain_picture(const esker_terrain* terrain, const char* const* keys, size_t key_count,
                                   const esker_progress* progress, esker_bytes** png) {
  return made(png, [&] {
    const std::vector<std::byte> file = terrain_of(terrain).picture(keys_of(keys, key_count), progress_of(progress));
    return std::string(reinterpret_cast<const char*>(file.data()), file.size());
  });
}

esker_status esker_terrain_info(const esker_terrain* terrain, const char* const* keys, size_t key_count,
                                const esker_progress* progress, esker_bytes** text, esker_bytes** json) {
  return reported(text, json,
                  [&] { return terrain_of(terrain).info(keys_of(keys, key_count), progress_of(progress)); });
}

// The C API: errors, progress, recipes, and a terrain's windows.
#include <fmt/format.h>

#include <cmath>

#include "api/c_handles.h"
#include "core/text.h"
#include "recipe/settings.h"

namespace esker::api::c {
namespace {

thread_local std::string kept_message;
thread_local const char* message = "";

esker_status fail(esker_status status, const char* prefix, const char* cause) noexcept {
  try {
    kept_message = std::string(prefix) + cause;
    message = kept_message.c_str();
  } catch (const std::bad_alloc&) {
    message = "error: out of memory";
  }
  return status;
}

v1::Value public_value(const Value& value) {
  if (const auto* flag = value.as<bool>()) return *flag;
  if (const auto* number = value.as<double>()) return *number;
  if (const auto* text = value.as<std::string>()) return *text;
  std::vector<v1::Value> items;
  for (const Value& item : *value.as<Value::List>()) items.push_back(public_value(item));
  return items;
}

v1::Value value_of(std::string_view text) { return public_value(read_setting_value(std::string(trim(text)), {})); }

v1::Recipe& recipe_of(esker_recipe* recipe) { return the(recipe, "recipe").value; }

esker_point c_point(v1::Point point) { return {point.x, point.y}; }

}  // namespace

esker_status failure() noexcept {
  try {
    throw;
  } catch (const v1::Cancelled& error) {
    return fail(ESKER_CANCELLED, "", error.what());
  } catch (const v1::InputError& error) {
    return fail(ESKER_INPUT_ERROR, "", error.what());
  } catch (const InputError& error) {
    return fail(ESKER_INPUT_ERROR, "", error.what());
  } catch (const v1::Error& error) {
    return fail(ESKER_SYSTEM_ERROR, "", error.what());
  } catch (const std::exception& error) {
    return fail(ESKER_SYSTEM_ERROR, "error: ", error.what());
  } catch (...) {
    return fail(ESKER_SYSTEM_ERROR, "error: ", "a callback threw an exception");
  }
}

void check_room(const void* out, std::size_t length, std::size_t needed) {
  if (length > 0) require(out, "out");
  if (length < needed) {
    throw InputError(fmt::format("the buffer holds {} values, and must hold {}", length, needed));
  }
}

void require(const void* pointer, const char* name) {
  if (pointer == nullptr) throw InputError(fmt::format("{} is NULL", name));
}

std::string text_of(const char* text, const char* name) { return &the(text, name); }

v1::Keys keys_of(const char* const* keys, std::size_t count) {
  v1::Keys result;
  for (const char* key : span_of(keys, count, "keys")) {
    const std::string text = text_of(key, "a key");
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) {
      throw InputError(fmt::format("\"{}\" is not KEY=VALUE", text), fmt::format("for a flag, write {}=true", text));
    }
    result.push_back({std::string(trim(text.substr(0, equals))), value_of(text.substr(equals + 1))});
  }
  return result;
}

const v1::Progress& progress_of(const esker_progress* progress) {
  static const v1::Progress none;
  return progress != nullptr ? progress->value : none;
}

void check_index(std::size_t index, std::size_t count) {
  if (index >= count) throw InputError(fmt::format("the index is {}, and must be less than {}", index, count));
}

}  // namespace esker::api::c

using namespace esker::api::c;
namespace v1 = esker::v1;

const char* esker_version() { return v1::version(); }
const char* esker_message() { return message; }

const char* esker_bytes_data(const esker_bytes* bytes) { return bytes != nullptr ? bytes->value.c_str() : ""; }
size_t esker_bytes_size(const esker_bytes* bytes) { return bytes != nullptr ? bytes->value.size() : 0; }
void esker_bytes_free(esker_bytes* bytes) { delete bytes; }

esker_status esker_progress_new(esker_on_report on_report, esker_on_warning on_warning, void* user,
                                esker_progress** progress) {
  const esker_status status = made(progress, [&] {
    v1::Progress told;
    if (on_report != nullptr) {
      told.on_report = [=](std::string_view stage, double share) {
        on_report(user, std::string(stage).c_str(), share);
      };
    }
    if (on_warning != nullptr) {
      told.on_warning = [=](std::string_view warning) { on_warning(user, std::string(warning).c_str()); };
    }
    return told;
  });
  if (status == ESKER_OK) (*progress)->value.cancel = &(*progress)->cancel;
  return status;
}

esker_status esker_progress_cancel(esker_progress* progress, bool cancel) {
  return guarded([&] { the(progress, "progress").cancel = cancel; });
}

void esker_progress_free(esker_progress* progress) { delete progress; }

esker_status esker_recipe_new(esker_recipe** recipe) {
  return made(recipe, [] { return v1::Recipe(); });
}

esker_status esker_recipe_load(const char* path, esker_recipe** recipe) {
  return made(recipe, [&] { return v1::Recipe::load(text_of(path, "path")); });
}

esker_status esker_recipe_parse(const char* toml, const char* folder, esker_recipe** recipe) {
  return made(recipe, [&] { return v1::Recipe::parse(text_of(toml, "toml"), folder != nullptr ? folder : ""); });
}

esker_status esker_recipe_copy(const esker_recipe* recipe, esker_recipe** copy) {
  return made(copy, [&] { return the(recipe, "recipe").value; });
}

esker_status esker_recipe_set(esker_recipe* recipe, const char* key, const char* value) {
  return guarded([&] { recipe_of(recipe).set(text_of(key, "key"), value_of(text_of(value, "value"))); });
}

esker_status esker_recipe_layer(esker_recipe* recipe, const char* op, const char* const* keys, size_t key_count) {
  return guarded([&] { recipe_of(recipe).layer(text_of(op, "op"), keys_of(keys, key_count)); });
}

esker_status esker_recipe_add(esker_recipe* recipe, const char* table, const char* const* keys, size_t key_count) {
  return guarded([&] { recipe_of(recipe).add(text_of(table, "table"), keys_of(keys, key_count)); });
}

esker_status esker_recipe_array(esker_recipe* recipe, const float* samples, size_t length, int64_t columns,
                                int64_t rows, const char* const* keys, size_t key_count, const char* table) {
  return guarded([&] {
    recipe_of(recipe).array(span_of(samples, length, "samples"), columns, rows, keys_of(keys, key_count),
                            text_of(table, "table"));
  });
}

esker_status esker_recipe_toml(const esker_recipe* recipe, esker_bytes** toml) {
  return made(toml, [&] { return the(recipe, "recipe").value.toml(); });
}

void esker_recipe_free(esker_recipe* recipe) { delete recipe; }

esker_status esker_terrain_new(const esker_recipe* recipe, int threads, const esker_progress* progress,
                               esker_terrain** terrain) {
  return made(terrain, [&] { return v1::Terrain(the(recipe, "recipe").value, {threads}, progress_of(progress)); });
}

esker_status esker_terrain_new_with_executor(const esker_recipe* recipe, int threads, esker_submit submit, void* user,
                                             const esker_progress* progress, esker_terrain** terrain) {
  return made(terrain, [&] {
    if (submit == nullptr) require(nullptr, "submit");
    const v1::Executor executor(threads,
                                [=](std::function<void()> job) { submit(user, new esker_job{std::move(job)}); });
    return v1::Terrain(the(recipe, "recipe").value, executor, progress_of(progress));
  });
}

void esker_job_run(esker_job* job) {
  const std::unique_ptr<esker_job> owned(job);
  if (owned) owned->value();
}

esker_status esker_terrain_with_resolution(const esker_terrain* terrain, int64_t columns, int64_t rows,
                                           esker_terrain** other) {
  return made(other, [&] {
    return rows == 0 ? terrain_of(terrain).with_resolution(columns)
                     : terrain_of(terrain).with_resolution(columns, rows);
  });
}

esker_status esker_terrain_with_spacing(const esker_terrain* terrain, double metres, esker_terrain** other) {
  return made(other, [&] { return terrain_of(terrain).with_spacing(metres); });
}

void esker_terrain_free(esker_terrain* terrain) { delete terrain; }

esker_status esker_terrain_resolution(const esker_terrain* terrain, int64_t* columns, int64_t* rows) {
  return guarded([&] {
    the(columns, "columns") = terrain_of(terrain).grid().columns;
    the(rows, "rows") = terrain_of(terrain).grid().rows;
  });
}

esker_status esker_terrain_extent(const esker_terrain* terrain, esker_point* origin, esker_point* size) {
  return guarded([&] {
    the(origin, "origin") = c_point(terrain_of(terrain).grid().origin);
    the(size, "size") = c_point(terrain_of(terrain).grid().size);
  });
}

esker_status esker_terrain_spacing(const esker_terrain* terrain, esker_point* spacing) {
  return guarded([&] { the(spacing, "spacing") = c_point(terrain_of(terrain).grid().spacing()); });
}

esker_status esker_terrain_position(const esker_terrain* terrain, int64_t column, int64_t row, esker_point* position) {
  return guarded([&] { the(position, "position") = c_point(terrain_of(terrain).grid().position(column, row)); });
}

esker_status esker_terrain_whole(const esker_terrain* terrain, esker_window* window) {
  return guarded([&] {
    const v1::Window whole = terrain_of(terrain).grid().whole();
    the(window, "window") = {whole.column, whole.row, whole.width, whole.height};
  });
}

esker_status esker_terrain_wraps(const esker_terrain* terrain, bool* wraps) {
  return guarded([&] { the(wraps, "wraps") = terrain_of(terrain).grid().wrap; });
}

esker_status esker_terrain_is_planet(const esker_terrain* terrain, bool* is_planet) {
  return guarded([&] { the(is_planet, "is_planet") = terrain_of(terrain).grid().planet; });
}

esker_status esker_terrain_is_endless(const esker_terrain* terrain, bool* is_endless) {
  return guarded([&] { the(is_endless, "is_endless") = terrain_of(terrain).endless(); });
}

esker_status esker_terrain_sea_level(const esker_terrain* terrain, double* sea_level) {
  return guarded([&] { the(sea_level, "sea_level") = terrain_of(terrain).sea_level().value_or(std::nan("")); });
}

esker_status esker_terrain_crs(const esker_terrain* terrain, esker_bytes** wkt) {
  return made(wkt, [&] { return terrain_of(terrain).crs(); });
}

esker_status esker_terrain_field_count(const esker_terrain* terrain, size_t* count) {
  return guarded([&] { the(count, "count") = terrain_of(terrain).fields().size(); });
}

esker_status esker_terrain_field_name(const esker_terrain* terrain, size_t index, esker_bytes** name) {
  return made(name, [&] {
    const std::vector<std::string> names = terrain_of(terrain).fields();
    check_index(index, names.size());
    return names[index];
  });
}

esker_status esker_terrain_read(const esker_terrain* terrain, esker_window window, float* out, size_t length,
                                const esker_progress* progress) {
  return guarded(
      [&] { terrain_of(terrain).read(window_of(window), span_of(out, length, "out"), progress_of(progress)); });
}

esker_status esker_terrain_read_field(const esker_terrain* terrain, const char* name, esker_window window, float* out,
                                      size_t length, const esker_progress* progress) {
  return guarded([&] {
    terrain_of(terrain).read_field(text_of(name, "name"), window_of(window), span_of(out, length, "out"),
                                   progress_of(progress));
  });
}

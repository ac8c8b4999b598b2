// What the C API's handles hold, and the checks that all its functions make.
#pragma once

#include "esker/esker.h"
#include "esker/esker.hpp"

struct esker_bytes {
  std::string value;
};
struct esker_progress {
  esker::v1::Progress value;
  std::atomic<bool> cancel = false;
};
struct esker_recipe {
  esker::v1::Recipe value;
};
struct esker_terrain {
  esker::v1::Terrain value;
};
struct esker_job {
  std::function<void()> value;
};
struct esker_features {
  esker::v1::Features value;
};
struct esker_mesh {
  esker::v1::Mesh value;
};
struct esker_selector {
  esker::v1::TileSelector value;
};
struct esker_tiles {
  std::vector<esker::v1::Tile> value;
};

namespace esker::api::c {

// Of the exception being handled, whose message it keeps for the thread.
esker_status failure() noexcept;

esker_status guarded(const auto& work) noexcept {
  try {
    work();
    return ESKER_OK;
  } catch (...) {
    return failure();
  }
}

// Throws if `pointer` is null. `name` is the argument's.
void require(const void* pointer, const char* name);

template <class T>
T& the(T* pointer, const char* name) {
  require(static_cast<const void*>(pointer), name);
  return *pointer;
}

template <class T>
std::span<T> span_of(T* data, std::size_t length, const char* name) {
  if (length > 0) the(data, name);
  return {data, length};
}

// Gives `out` a new handle of what `make` returns, or null if that fails.
template <class Handle>
esker_status made(Handle** out, const auto& make) noexcept {
  return guarded([&] {
    the(out, "the pointer for the result") = nullptr;
    *out = new Handle{make()};  // NOLINT(bugprone-unhandled-exception-at-new): `guarded` handles it.
  });
}

std::string text_of(const char* text, const char* name);
v1::Keys keys_of(const char* const* keys, std::size_t count);
const v1::Progress& progress_of(const esker_progress* progress);
void check_room(const void* out, std::size_t length, std::size_t needed);
void check_index(std::size_t index, std::size_t count);

inline const v1::Terrain& terrain_of(const esker_terrain* terrain) { return the(terrain, "terrain").value; }
inline v1::Window window_of(esker_window window) { return {window.column, window.row, window.width, window.height}; }

}  // namespace esker::api::c

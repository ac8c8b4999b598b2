/* esker for C99. Each function does what its namesake in <esker/esker.hpp> does, in the same units.
 *
 * - A function that can fail returns a status, and esker_message() then says why.
 * - A pointer may be NULL only where that is said, or if its length is 0. `progress` may always be NULL.
 * - A length counts elements, not bytes. A buffer that is too short is an error, and is left as it was.
 * - Free each handle with its type's function, which accepts NULL. A call that fails gives NULL for its handles.
 *   No handle needs another to outlive it.
 * - Any number of threads may use a handle at once through const pointers.
 * - Each of `keys` is "KEY=VALUE", with the value as --set reads it: "octaves=5", "size=16 km", "at=[25, 40]".
 */
#ifndef ESKER_ESKER_H
#define ESKER_ESKER_H

/* NOLINTBEGIN(modernize-use-using) */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The first three are the command line's exit codes. A later release may add others: all but ESKER_OK are failures. */
typedef enum esker_status {
  ESKER_OK = 0,
  ESKER_SYSTEM_ERROR = 1, /* The machine failed: a full disk, no memory, a broken installation. */
  ESKER_INPUT_ERROR = 2,  /* A bad recipe, file, option or argument. */
  ESKER_CANCELLED = 3
} esker_status;

/* Such as "1.0.0". */
const char* esker_version(void);
/* Why this thread's latest failed call failed, or "". It lasts until the thread's next failure. */
const char* esker_message(void);

typedef struct esker_point {
  double x, y;
} esker_point;

typedef struct esker_vector {
  double x, y, z;
} esker_vector;

/* A rectangle of samples, counted from the grid's north-west corner. */
typedef struct esker_window {
  int64_t column, row, width, height;
} esker_window;

/* Text or a file, made by esker. A zero follows the data, and is not counted in its size. */
typedef struct esker_bytes esker_bytes;
const char* esker_bytes_data(const esker_bytes* bytes); /* "" for NULL. */
size_t esker_bytes_size(const esker_bytes* bytes);      /* 0 for NULL. */
void esker_bytes_free(esker_bytes* bytes);

/* Callbacks may come from any of a call's threads, but never two at once. Either may be NULL. */
typedef struct esker_progress esker_progress;
typedef void (*esker_on_report)(void* user, const char* stage, double share);
typedef void (*esker_on_warning)(void* user, const char* doubt);
esker_status esker_progress_new(esker_on_report on_report, esker_on_warning on_warning, void* user,
                                esker_progress** progress);
/* While set, calls that were given `progress` soon return ESKER_CANCELLED. Safe from any thread, at any time. */
esker_status esker_progress_cancel(esker_progress* progress, bool cancel);
void esker_progress_free(esker_progress* progress);

typedef struct esker_recipe esker_recipe;
esker_status esker_recipe_new(esker_recipe** recipe);
esker_status esker_recipe_load(const char* path, esker_recipe** recipe);
/* Paths in the text start from `folder`, or from the working folder if that is NULL. */
esker_status esker_recipe_parse(const char* toml, const char* folder, esker_recipe** recipe);
esker_status esker_recipe_copy(const esker_recipe* recipe, esker_recipe** copy);
/* Such as "world.size" and "16 km". */
esker_status esker_recipe_set(esker_recipe* recipe, const char* key, const char* value);
esker_status esker_recipe_layer(esker_recipe* recipe, const char* op, const char* const* keys, size_t key_count);
/* `table` is "layer", "region", "climate" (once), "material", "city" or "field.NAME". */
esker_status esker_recipe_add(esker_recipe* recipe, const char* table, const char* const* keys, size_t key_count);
/* Copies the samples, which number columns x rows. `table` is "layer" or "field.NAME". */
esker_status esker_recipe_array(esker_recipe* recipe, const float* samples, size_t length, int64_t columns,
                                int64_t rows, const char* const* keys, size_t key_count, const char* table);
esker_status esker_recipe_toml(const esker_recipe* recipe, esker_bytes** toml);
void esker_recipe_free(esker_recipe* recipe);

typedef struct esker_terrain esker_terrain;
/* `threads` is the most that one call uses: 0 is one a core, and 1 is the caller's alone. */
esker_status esker_terrain_new(const esker_recipe* recipe, int threads, const esker_progress* progress,
                               esker_terrain** terrain);
/* The same on your own job system. `submit` is called from any thread, for as long as the terrain is used, and must see
 * that esker_job_run is called once for `job`: on any thread, at any time. `threads` counts the caller's own too. */
typedef struct esker_job esker_job;
typedef void (*esker_submit)(void* user, esker_job* job);
esker_status esker_terrain_new_with_executor(const esker_recipe* recipe, int threads, esker_submit submit, void* user,
                                             const esker_progress* progress, esker_terrain** terrain);
void esker_job_run(esker_job* job); /* It frees the job. */
/* If `rows` is 0, `columns` is the number of samples along the longer side. */
esker_status esker_terrain_with_resolution(const esker_terrain* terrain, int64_t columns, int64_t rows,
                                           esker_terrain** other);
esker_status esker_terrain_with_spacing(const esker_terrain* terrain, double metres, esker_terrain** other);
void esker_terrain_free(esker_terrain* terrain);

esker_status esker_terrain_resolution(const esker_terrain* terrain, int64_t* columns, int64_t* rows);
/* `origin` is the south-west corner. */
esker_status esker_terrain_extent(const esker_terrain* terrain, esker_point* origin, esker_point* size);
esker_status esker_terrain_spacing(const esker_terrain* terrain, esker_point* spacing);
esker_status esker_terrain_position(const esker_terrain* terrain, int64_t column, int64_t row, esker_point* position);
/* What `esker build` writes. */
esker_status esker_terrain_whole(const esker_terrain* terrain, esker_window* window);
esker_status esker_terrain_wraps(const esker_terrain* terrain, bool* wraps);
esker_status esker_terrain_is_planet(const esker_terrain* terrain, bool* is_planet);
/* If it is, the grid is only its default window. */
esker_status esker_terrain_is_endless(const esker_terrain* terrain, bool* is_endless);
/* NaN if there is no sea. */
esker_status esker_terrain_sea_level(const esker_terrain* terrain, double* sea_level);
esker_status esker_terrain_crs(const esker_terrain* terrain, esker_bytes** wkt);
esker_status esker_terrain_field_count(const esker_terrain* terrain, size_t* count);
esker_status esker_terrain_field_name(const esker_terrain* terrain, size_t index, esker_bytes** name);

/* Row-major, with row 0 north; a void is NaN. */
esker_status esker_terrain_read(const esker_terrain* terrain, esker_window window, float* out, size_t length,
                                const esker_progress* progress);
esker_status esker_terrain_read_field(const esker_terrain* terrain, const char* name, esker_window window, float* out,
                                      size_t length, const esker_progress* progress);

esker_status esker_terrain_height(const esker_terrain* terrain, esker_point point, float* height);
esker_status esker_terrain_normal(const esker_terrain* terrain, esker_point point, esker_vector* normal);
esker_status esker_terrain_heights(const esker_terrain* terrain, const esker_point* points, size_t count, float* out,
                                   size_t length, const esker_progress* progress);
esker_status esker_terrain_normals(const esker_terrain* terrain, const esker_point* points, size_t count,
                                   esker_vector* out, size_t length, const esker_progress* progress);
esker_status esker_terrain_field_at(const esker_terrain* terrain, const char* name, const esker_point* points,
                                    size_t count, float* out, size_t length, const esker_progress* progress);
/* `max_distance` may be INFINITY. The last three may be NULL, and are left as they were unless the ray hits. */
esker_status esker_terrain_cast(const esker_terrain* terrain, esker_vector origin, esker_vector direction,
                                double max_distance, const esker_progress* progress, bool* hit, esker_vector* position,
                                esker_vector* normal, double* distance);

typedef struct esker_mesh esker_mesh;
/* `max_error` is in metres, or NULL for two triangles a cell. */
esker_status esker_terrain_mesh(const esker_terrain* terrain, esker_window window, const double* max_error,
                                const esker_progress* progress, esker_mesh** mesh);
esker_status esker_mesh_counts(const esker_mesh* mesh, size_t* vertices, size_t* triangles);
/* Positions are from here. */
esker_status esker_mesh_origin(const esker_mesh* mesh, esker_vector* origin);
/* Three numbers a vertex, or a triangle. */
esker_status esker_mesh_positions(const esker_mesh* mesh, float* out, size_t length);
esker_status esker_mesh_normals(const esker_mesh* mesh, float* out, size_t length);
esker_status esker_mesh_triangles(const esker_mesh* mesh, uint32_t* out, size_t length);
void esker_mesh_free(esker_mesh* mesh);

/* Lines, polygons or instances. */
typedef struct esker_features esker_features;
typedef enum esker_feature_kind { ESKER_LINES = 0, ESKER_POLYGONS = 1, ESKER_INSTANCES = 2 } esker_feature_kind;
esker_status esker_terrain_feature_name_count(const esker_terrain* terrain, size_t* count);
esker_status esker_terrain_feature_name(const esker_terrain* terrain, size_t index, esker_bytes** name);
/* `window` is NULL for all of them. */
esker_status esker_terrain_features(const esker_terrain* terrain, const char* name, const esker_window* window,
                                    const esker_progress* progress, esker_features** features);
esker_status esker_features_kind(const esker_features* features, esker_feature_kind* kind);
/* `parts` and `points` count those of all the features together. */
esker_status esker_features_counts(const esker_features* features, size_t* items, size_t* parts, size_t* points,
                                   size_t* properties);
esker_status esker_features_property_name(const esker_features* features, size_t index, esker_bytes** name);
/* One a feature. */
esker_status esker_features_ids(const esker_features* features, uint64_t* out, size_t length);
esker_status esker_features_part_counts(const esker_features* features, size_t* out, size_t length);
/* One a part, feature after feature; then the points of those parts, in the same order. */
esker_status esker_features_point_counts(const esker_features* features, size_t* out, size_t length);
esker_status esker_features_points(const esker_features* features, esker_vector* out, size_t length);
/* One for each property, feature after feature. */
esker_status esker_features_values(const esker_features* features, double* out, size_t length);
void esker_features_free(esker_features* features);

/* Level of detail. */
typedef struct esker_selector esker_selector;
typedef struct esker_tiles esker_tiles;
/* `endless` carries a flat world on past its edges. A terrain that is itself endless goes on either way. */
esker_status esker_selector_new(const esker_terrain* terrain, bool endless, esker_selector** selector);
/* `field_of_view` is degrees from top to bottom; `width`, `height` and `tolerance` are pixels. */
esker_status esker_selector_select(const esker_selector* selector, esker_vector position, esker_vector forward,
                                   esker_vector up, double field_of_view, int width, int height, double tolerance,
                                   const esker_progress* progress, esker_tiles** tiles);
/* `morphs` are the nine of esker_tiles_morphs, or none for a tile with every vertex in its own place. */
esker_status esker_selector_mesh(const esker_selector* selector, int level, int64_t x, int64_t y, const float* morphs,
                                 size_t length, const esker_progress* progress, esker_mesh** mesh);
/* The addresses that a tile covers, from its x eastward: 1, but beyond 67.5 degrees of latitude a power of two. */
esker_status esker_selector_span(const esker_selector* selector, int level, int64_t x, int64_t y, int64_t* span);
void esker_selector_free(esker_selector* selector);
esker_status esker_tiles_count(const esker_tiles* tiles, size_t* count);
esker_status esker_tiles_id(const esker_tiles* tiles, size_t index, int* level, int64_t* x, int64_t* y);
esker_status esker_tiles_error(const esker_tiles* tiles, size_t index, double* metres);
esker_status esker_tiles_morphs(const esker_tiles* tiles, size_t index, float* out, size_t length);
void esker_tiles_free(esker_tiles* tiles);

/* `esker build`, `esker render` and `esker info`, with options as keys: "for=unity", "tile=513".
 * `text` and `json` get the report, and either may be NULL. esker::core lacks these three. */
esker_status esker_terrain_write(const esker_terrain* terrain, const char* output, const char* const* keys,
                                 size_t key_count, const esker_progress* progress, esker_bytes** text,
                                 esker_bytes** json);
esker_status esker_terrain_picture(const esker_terrain* terrain, const char* const* keys, size_t key_count,
                                   const esker_progress* progress, esker_bytes** png);
esker_status esker_terrain_info(const esker_terrain* terrain, const char* const* keys, size_t key_count,
                                const esker_progress* progress, esker_bytes** text, esker_bytes** json);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-use-using) */

#endif

#include "server/studio/studio.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "commands/outputs.h"
#include "commands/reference.h"
#include "core/text.h"
#include "engine/cover.h"
#include "engine/layer.h"
#include "engine/scatter_keys.h"
#include "formats/text_file.h"
#include "globe/tile.h"
#include "ops/registry.h"
#include "recipe/document.h"
#include "recipe/frames.h"
#include "recipe/planet.h"
#include "recipe/tables.h"
#include "recipe/world.h"
#include "server/studio/api.h"
#include "server/studio/flight_routes.h"
#include "server/studio/overlays.h"
#include "server/studio/preview.h"

namespace esker::server::studio {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMostExportBytes = 16384;

// A message may quote bytes that are not UTF-8.
Response reply(const Json& json, int status = 200) {
  return {status, "application/json", json.dump(-1, ' ', false, Json::error_handler_t::replace)};
}

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}
Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

std::optional<std::string> given(const Request& request, const std::string& name) {
  const auto found = request.query.find(name);
  return found == request.query.end() ? std::nullopt : std::optional(found->second);
}

bool flag_in(const Request& request, const std::string& name) { return given(request, name) == "true"; }

// Pairs of a name and a value, since an object would lose their order.
Json json_of(const Choice& choice) {
  Json pairs = Json::array();
  for (const auto& [name, value] : choice) pairs.push_back(Json::array({name, value}));
  return pairs;
}

struct Failure {
  int status = 500;
  Json fault;
};

// The text that the page sent has a relative name. A place in any other is spelt out.
Failure failure_of(const std::exception_ptr& thrown) {
  const auto failure = [](int status, const Error& error) {
    Json fault{{"cause", error.cause()},   {"hint", error.hint().text}, {"key", or_null(error.hint().key)},
               {"choices", Json::array()}, {"line", nullptr},           {"column", nullptr}};
    for (const Choice& choice : error.hint().choices) fault["choices"].push_back(json_of(choice));
    const Location& where = error.where();
    const std::filesystem::path name = where.source ? where.source->name : "";
    if (name.is_absolute()) {
      fault["cause"] = fmt::format("{}:{}: {}", name.filename().string(), where.line, error.cause());
    } else if (where.source) {
      fault["line"] = where.line;
      fault["column"] = where.column;
    }
    return Failure{status, fault};
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const Refusal& error) {
    return failure(error.status(), error);
  } catch (const InputError& error) {
    return failure(400, error);
  } catch (const Cancelled& error) {
    return failure(503, error);
  } catch (const Error& error) {
    return failure(500, error);
  } catch (const Json::exception& error) {
    return failure(400, InputError(error.what()));
  } catch (const std::bad_alloc&) {
    return failure(500, SystemError("out of memory"));
  } catch (const std::exception& error) {
    return failure(500, SystemError(error.what()));
  }
}

// Text that the page could not hold unchanged would be damaged by the next save.
Response reply(const RecipeFile& file) {
  if (const auto line = first_line_not_utf8(file.text)) throw not_utf8(file.path, *line);
  try {
    return {200, "application/json",
            Json{{"path", file.path}, {"text", file.text}, {"revision", file.revision}}.dump()};
  } catch (const Json::type_error&) {
    throw InputError("the name " + file.path + " is not UTF-8", "rename the file");
  }
}

// A key that takes any value is offered as an option that must be given.
Json json_of(const commands::OutputKind& kind) {
  Json options = Json::array();
  const auto offer = [&](const std::string& name, bool required) {
    const commands::Option& option = commands::option_named(commands::Verb::write, name);
    options.push_back({{"name", name},
                       {"form", option.form},
                       {"help", option.help},
                       {"required", required},
                       {"flat", option.flat},
                       {"planet", option.planet}});
  };
  Json keys = Json::object();
  for (const auto& [name, value] : kind.keys) {
    if (value.empty()) {
      offer(name, true);
    } else {
      keys[name] = value;
    }
  }
  for (const std::string& name : kind.options) offer(name, false);
  return {{"label", kind.label},
          {"group", kind.group},
          {"keys", keys},
          {"extensions", kind.extensions},
          {"flat", kind.flat},
          {"planet", kind.planet},
          {"needs_cities", kind.needs_cities},
          {"options", options}};
}

// The page knows a layer by its place in the text, since an included recipe's layers may stand among the recipe's own.
Json reader_json(const Table& layer, const std::string& label) {
  const Location& where = layer.where;
  const bool is_own = where.source && !std::filesystem::path(where.source->name).is_absolute();
  return {{"label", label}, {"place", is_own ? Json{where.line, where.column} : Json()}};
}

Json json_of(const std::vector<Overlay>& overlays, const Recipe& recipe) {
  Json list = Json::array();
  for (const auto& [name, field, layer, layer_label, unit, colors] : overlays) {
    const Json reader = layer ? reader_json(recipe.layers[*layer], layer_label) : Json();
    list.push_back({{"name", name}, {"field", field}, {"layer", reader}, {"unit", or_null(unit)}, {"colors", colors}});
  }
  return list;
}

Json json_of(const Value& value) {
  if (const auto* number = value.as<double>()) return *number;
  if (const auto* text = value.as<std::string>()) return *text;
  if (const auto* flag = value.as<bool>()) return *flag;
  Json items = Json::array();
  if (const auto* list = value.as<Value::List>()) {
    for (const Value& item : *list) items.push_back(json_of(item));
  }
  return items;
}

// Ground cover's own tables, before the recipe edits any; null if it has no [cover].
Json cover_json(const Recipe& recipe) {
  if (recipe.tables_of("cover").empty()) return nullptr;
  Recipe bare;
  bare.world = recipe.world;
  bare.tables["cover"] = {recipe.tables_of("cover").front()};
  const auto list = [](const std::vector<Table>& tables) {
    Json all = Json::array();
    for (const Table& table : tables) {
      Json& keys = all.emplace_back();
      for (const Entry& entry : table.entries) keys[entry.key] = json_of(entry.value);
    }
    return all;
  };
  return {{"material", list(material_tables(bare))}, {"scatter", list(scatter_tables(bare))}};
}

// Those that are enabled.
std::vector<std::string> scatter_names(const Recipe& recipe) {
  std::vector<std::string> names;
  for (const scatter::Keys& keys : scatter::read_scatters(recipe)) {
    if (keys.enabled) names.push_back(keys.name);
  }
  return names;
}

// Its climate colours it, and the field "temperature" is that climate's.
bool can_freeze(const Terrain& terrain) {
  const Recipe& recipe = terrain.recipe();
  const std::vector<LayerSummary> layers = terrain.layers();
  return terrain.world().grid.planet && terrain.world().air &&
         (terrain.materials().empty() || !recipe.tables_of("cover").empty()) &&
         std::ranges::count(recipe.fields, "temperature", &FieldRecipe::name) == 0 &&
         std::ranges::count(layers, "temperature", &LayerSummary::name) == 0;
}

Json json_of(const Lease& lease) {
  const LiveTerrain& live = *lease.live;
  const World& world = live.recipe().world;
  const auto& [origin, size] = world.grid.extent;
  const std::optional<Ellipsoid>& figure = world.grid.planet;
  return {{"id", lease.id},
          {"extent", {{"origin", {origin.x, origin.y}}, {"size", {size.x, size.y}}}},
          {"columns", world.grid.columns},
          {"rows", world.grid.rows},
          {"wrap", world.grid.wrap},
          {"horizon", world.endless ? Json(globe::tiling_of(world).horizon()) : Json()},
          {"planet", figure ? Json{figure->equatorial, figure->polar} : Json()},
          {"air", world.air},
          {"freezes", can_freeze(live.draft())},
          {"sea_level", or_null(world.sea_level)},
          {"loop", or_null(loop_seconds(live.recipe(), ops::registry()))},
          {"fields", field_names(live)},
          {"features", live.draft().feature_names()},
          {"scatters", scatter_names(live.recipe())},
          {"cover", cover_json(live.recipe())},
          {"overlays", json_of(overlays_of(live), live.recipe())},
          {"has_cities", std::ranges::any_of(live.recipe().tables_of("city"), is_enabled)},
          {"warnings", live.warnings()}};
}

Json json_of(const ExportState& state) {
  Json json{{"state", state.running ? "running" : "done"},
            {"stage", state.stage},
            {"share", state.share},
            {"messages", state.messages},
            {"fault", nullptr}};
  if (state.failure) {
    const Failure failure = failure_of(state.failure);
    const bool cancelled = failure.status == 503;
    json["state"] = cancelled ? "cancelled" : "failed";
    if (!cancelled) json["fault"] = failure.fault;
  }
  return json;
}

// A stored recipe keeps its heights, so a better way comes as a value that is not the default. The page writes it in
// new layers. Endless worlds have no older recipes, so there it is the default.
Json ops_with_preferences() {
  struct Preference {
    std::string_view op;
    std::string_view key;
    std::string_view value;
  };
  constexpr std::array kPreferences{Preference{"erode", "mode", "physical"}};
  Json ops = Json::parse(ops_json(ops::registry()));
  for (Json& op : ops) {
    for (Json& parameter : op["parameters"]) {
      for (const auto& [name, key, value] : kPreferences) {
        if (op["name"] == name && parameter["name"] == key) parameter["preferred"] = value;
      }
    }
  }
  return ops;
}

Json keys_json() {
  const auto keys = [](std::span<const Parameter> parameters) { return Json::parse(parameters_json(parameters)); };
  Json json{{"top", keys(top_parameters())},
            {"world", keys(world_parameters())},
            {"planet", keys(planet_parameters())},
            {"layer", keys(layer_parameters())}};
  for (const TableType& type : table_types()) json[type.name] = keys(type.parameters());
  return json;
}

SampleRequest sample_request(const Request& request) {
  const auto place = [&](const char* name) { return number_in(request, name, -kFarthest, kFarthest); };
  const auto side = [&](const char* name) { return number_in(request, name, 0, kFarthest); };
  return {.extent = {{place("west"), place("south")}, {side("width"), side("height")}},
          .columns = whole_in(request, "columns", 2, kMostPreviewSamples),
          .rows = whole_in(request, "rows", 2, kMostPreviewSamples),
          .colors = flag_in(request, "colors"),
          .water = flag_in(request, "water"),
          .field = given(request, "field").value_or(""),
          .phase = given(request, "phase") ? number_in(request, "phase", 0, 1) : 0};
}

}  // namespace

void add_api(Server& server, Route route) {
  route.pattern = "/api/" + route.pattern;
  route.handle = [handle = std::move(route.handle)](const Request& request) {
    try {
      // Another site's picture or link sends no Origin.
      if (request.header("sec-fetch-site").ends_with("-site")) {
        throw Refusal(Refusal::forbidden, "this is for the server's own pages");
      }
      return handle(request);
    } catch (const std::exception&) {
      const Failure failure = failure_of(std::current_exception());
      return reply(failure.fault, failure.status);
    }
  };
  server.add(std::move(route));
}

const std::string& text_in(const Request& request, const std::string& name) {
  const auto found = request.query.find(name);
  if (found == request.query.end()) throw InputError(fmt::format("the request has no \"{}\"", name));
  return found->second;
}

double number_in(const Request& request, const std::string& name, double low, double high) {
  const auto number = to_number<double>(text_in(request, name));
  if (number && *number >= low && *number <= high) return *number;
  throw InputError(fmt::format("\"{}\" must be a number from {} to {}", name, low, high));
}

Index whole_in(const Request& request, const std::string& name, Index low, Index high) {
  const double number = number_in(request, name, double(low), double(high));
  if (number != std::floor(number)) throw InputError(fmt::format("\"{}\" must be a whole number", name));
  return Index(number);
}

Studio::Studio(Server& server, StudioOptions options)
    : options_(std::move(options)),
      folder_(options_.folder),
      recipe_(options_.file.empty() ? "" : recipe_for(options_.file, folder_)),
      gallery_(options_.data / "examples"),
      terrains_(folder_),
      exports_(folder_, options_.builder) {
  add_session_routes(server);
  add_file_routes(server);
  add_terrain_routes(server);
  add_flight_routes(server, terrains_);
  add_export_routes(server);
  server.add_folder("/", options_.data / "studio");
  if (options_.cancel == nullptr) return;
  // A signal's handler can only set the flag, and the server waits for the requests in hand.
  watcher_ = std::jthread([this](const std::stop_token& ended) {
    while (!ended.stop_requested() && !*options_.cancel) std::this_thread::sleep_for(std::chrono::milliseconds(50));
    terrains_.stop();
  });
}

void Studio::add_session_routes(Server& server) {
  add_api(server, {"GET", "session", [this](const Request&) {
                     Json session{{"version", options_.version}, {"folder", folder_.root().string()},
                                  {"recipe", or_null(recipe_)},  {"ops", ops_with_preferences()},
                                  {"keys", keys_json()},         {"exports", Json::array()},
                                  {"examples", Json::array()}};
                     session["companions"] = kCompanionEndings;
                     for (const char* type : {"material", "scatter"}) session["cover"][type] = cover_names(type);
                     for (const commands::OutputKind& kind : commands::output_kinds()) {
                       if (kind.in_studio) session["exports"].push_back(json_of(kind));
                     }
                     for (const auto& [name, summary, planet] : gallery_.examples()) {
                       session["examples"].push_back({{"name", name}, {"summary", summary}, {"planet", planet}});
                     }
                     return reply(session);
                   }});
  add_api(server,
          {"GET", "examples/{}.png", [this](const Request& request) {
             return Response{200, "image/png", gallery_.picture(request.captures[0], {.cancel = options_.cancel})};
           }});
}

void Studio::add_file_routes(Server& server) {
  const auto start = [this](const Request& request) {
    const auto example = given(request, "example");
    return reply(example ? gallery_.start(*example, folder_)
                         : start_from_heightmap(text_in(request, "heightmap"), folder_));
  };
  const auto upload = [this](const Request& request) {
    return reply(Json{{"path", folder_.upload(text_in(request, "name"), request.body)}});
  };
  const auto withdraw = [this](const Request& request) {
    folder_.withdraw(text_in(request, "path"));
    return Response{204};
  };
  const auto list = [this](const Request&) {
    const Listing listing = folder_.list();
    return reply(
        Json{{"recipes", listing.recipes}, {"heightmaps", listing.heightmaps}, {"footprints", listing.footprints}});
  };
  const auto read = [this](const Request& request) { return reply(folder_.read(text_in(request, "path"))); };
  const auto revision = [this](const Request& request) {
    return reply(Json{{"revision", or_null(folder_.revision(text_in(request, "path")))}});
  };
  const auto save = [this](const Request& request) {
    return reply(folder_.save(text_in(request, "path"), request.body, given(request, "revision")));
  };
  const auto copy = [this](const Request& request) {
    return reply(Json{{"path", folder_.add_recipe(text_in(request, "path"), request.body)}});
  };
  add_api(server, {"POST", "start", start});
  add_api(server, {"POST", "heightmaps", upload, Route::Access::own_pages, kMostUploadBytes});
  add_api(server, {"POST", "withdraw", withdraw});
  add_api(server, {"GET", "files", list});
  add_api(server, {"GET", "recipe", read});
  add_api(server, {"GET", "revision", revision});
  add_api(server, {"PUT", "recipe", save, Route::Access::own_pages, kMostRecipeBytes});
  add_api(server, {"POST", "recipes", copy, Route::Access::own_pages, kMostRecipeBytes});
}

void Studio::add_terrain_routes(Server& server) {
  const auto load = [this](const Request& request) {
    const Index serial = given(request, "serial") ? whole_in(request, "serial", 0, Index(1) << 53) : 0;
    return reply(json_of(
        terrains_.load({text_in(request, "path"), request.body, given(request, "channel").value_or(""), serial})));
  };
  const auto pin = [this](const Request& request) {
    terrains_.pin(request.captures[0], flag_in(request, "pinned"));
    return Response{204};
  };
  const auto samples = [this](const Request& request) {
    const Lease lease = terrains_.lease(request.captures[0]);
    const SampleRequest asked = sample_request(request);
    return Response{
        200, "application/octet-stream", sample(*lease.live, asked, lease.progress()), {{"Cache-Control", "no-store"}}};
  };
  add_api(server, {"POST", "terrains", load, Route::Access::own_pages, kMostRecipeBytes});
  add_api(server, {"POST", "terrains/{}/pin", pin});
  add_api(server, {"GET", "terrains/{}/samples", samples});
}

void Studio::add_export_routes(Server& server) {
  const auto start = [this](const Request& request) {
    const Json asked = Json::parse(request.body);
    const ExportRequest wanted{asked.at("path"), asked.at("output"), asked.at("options"), flag_in(request, "replace")};
    return reply(Json{{"id", exports_.start(wanted)}});
  };
  const auto state = [this](const Request& request) { return reply(json_of(exports_.state(request.captures[0]))); };
  const auto cancel = [this](const Request& request) {
    exports_.cancel(request.captures[0]);
    return Response{204};
  };
  add_api(server, {"POST", "exports", start, Route::Access::own_pages, kMostExportBytes});
  add_api(server, {"GET", "exports/{}", state});
  add_api(server, {"POST", "exports/{}/cancel", cancel});
}

}  // namespace esker::server::studio

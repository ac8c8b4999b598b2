#include "server/studio/studio.h"

#include <fmt/format.h>

#include <array>

#include "commands.h"
#include "commands/report.h"
#include "platform/module.h"
#include "platform/process.h"

namespace esker::cli {
namespace {

namespace fs = std::filesystem;
using commands::Json;

constexpr int kUsualPort = 8471;

// The folder, and the file in it if one is named.
std::pair<fs::path, std::string> place_of(const fs::path& input) {
  if (input.empty()) return {".", ""};
  if (is_directory(input)) return {input, ""};
  if (!is_recipe(input) && !exists(input)) {
    throw InputError(fmt::format("there is no file or folder {}", input.string()), "end a new recipe's name in .toml");
  }
  return {input.has_parent_path() ? input.parent_path() : ".", input.filename()};
}

server::Server bound_server(const Options& options, const Console& console, int& port) {
  const auto on = [&](int wanted) {
    server::Server server({.port = wanted}, console.progress());
    port = server.bind();
    return server;
  };
  if (options.has("--port")) return on(options.port);
  try {
    return on(kUsualPort);
  } catch (const InputError&) {
    return on(0);
  }
}

}  // namespace

void run_studio(const Options& options, Console& console) {
  const fs::path data = data_folder();
  if (!exists(data / "studio" / "index.html")) {
    throw SystemError(fmt::format("the studio's page is not in {}", (data / "studio").string()),
                      "install Node 20.19 or later, with npm, then build or install esker again");
  }
  const auto [folder, file] = place_of(options.input);
  int port = 0;
  server::Server server = bound_server(options, console, port);
  const server::studio::Studio studio(
      server, {folder, file, data, ESKER_VERSION, server::studio::build_export, console.progress().cancel});

  const std::string url = server.url() + "/";
  const fs::path& root = studio.folder().root();
  if (options.json) {
    const Json recipe = studio.recipe().empty() ? Json() : Json(studio.recipe());
    const Json report{{"url", url}, {"port", port}, {"folder", root.string()}, {"recipe", recipe}};
    fmt::print("{}\n", report.dump(-1, ' ', false, Json::error_handler_t::replace));
    std::fflush(stdout);
  } else {
    console.say(fmt::format("the studio for {} is at {} until Ctrl-C", (root / studio.recipe()).string(), url));
  }
  if (!options.no_open) open_browser(url);
  server.run();
}

}  // namespace esker::cli

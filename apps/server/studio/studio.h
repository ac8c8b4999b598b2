// The studio's page, and the routes that studio/src/api/client.ts calls.
#pragma once

#include <thread>

#include "server/server.h"
#include "server/studio/exports.h"
#include "server/studio/gallery.h"
#include "server/studio/terrains.h"

namespace esker::server::studio {

struct StudioOptions {
  std::filesystem::path folder;
  std::string file;            // A recipe or a heightmap in the folder, to open first; may be empty.
  std::filesystem::path data;  // Holds the page in studio/, and examples/.
  std::string version;
  Builder builder;
  const std::atomic<bool>* cancel = nullptr;  // Stops all work.
};

class Studio {
 public:
  // It must outlive the server's `run`.
  Studio(Server& server, StudioOptions options);

  const Folder& folder() const { return folder_; }
  // The one to open first; empty if none.
  const std::string& recipe() const { return recipe_; }
  const Terrains& terrains() const { return terrains_; }

 private:
  void add_session_routes(Server& server);
  void add_file_routes(Server& server);
  void add_terrain_routes(Server& server);
  void add_export_routes(Server& server);

  StudioOptions options_;
  Folder folder_;
  std::string recipe_;
  Gallery gallery_;
  Terrains terrains_;
  Exports exports_;
  std::jthread watcher_;  // Passes `cancel` on.
};

}  // namespace esker::server::studio

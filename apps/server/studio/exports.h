// Runs `esker build` in the background, one at a time.
#pragma once

#include <future>
#include <map>

#include "core/hash.h"
#include "core/progress.h"
#include "server/studio/folder.h"

namespace esker::commands {
struct Request;
}

namespace esker::server::studio {

using Say = std::function<void(const std::string& line)>;
using Builder =
    std::function<void(const std::filesystem::path& recipe, const commands::Request&, const Progress&, const Say&)>;

// What `esker build` does. It says each line that the command would.
void build_export(const std::filesystem::path& recipe, const commands::Request& request, const Progress& progress,
                  const Say& say);

struct ExportRequest {
  std::string path;
  std::string output;
  std::map<std::string, std::string> options;  // Those of Terrain::write. An empty one is left out.
  bool replace = false;                        // The user has agreed to lose what is at `output`.
};

struct ExportState {
  bool running = true;
  std::string stage = "loading";
  double share = 0;
  std::vector<std::string> messages;
  std::exception_ptr failure;
};

// Safe from many threads.
class Exports {
 public:
  Exports(const Folder& folder, Builder builder) : folder_(folder), builder_(std::move(builder)) {}
  Exports(const Exports&) = delete;
  Exports& operator=(const Exports&) = delete;
  ~Exports() { cancel_ = true; }

  // Returns its id. The one before it is forgotten.
  std::string start(const ExportRequest& request);
  ExportState state(const std::string& id);
  void cancel(const std::string& id);

 private:
  commands::Request checked(const ExportRequest& request) const;
  bool would_lose_work(const std::filesystem::path& output) const;
  void run(const std::filesystem::path& recipe, const commands::Request& request);
  void check(const std::string& id) const;

  const Folder& folder_;
  Builder builder_;
  std::mutex mutex_;
  int started_ = 0;
  ExportState state_{.running = false};
  std::map<std::filesystem::path, std::map<std::filesystem::path, Hash>>
      exported_;  // The stamps of each output's files.
  std::atomic<bool> cancel_ = false;
  std::future<void> work_;  // Last, since its end waits for the thread that uses the rest.
};

}  // namespace esker::server::studio

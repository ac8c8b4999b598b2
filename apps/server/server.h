// A local web server: routes, and the checks that every request passes before it reaches one.
#pragma once

#include <filesystem>
#include <memory>

#include "core/progress.h"
#include "server/http.h"

namespace esker::server {

struct Route {
  // Pages of another origin may use a shared route, if they come from this machine or their origin is allowed.
  enum class Access { own_pages, shared };

  std::string method;   // GET, POST, PUT or DELETE.
  std::string pattern;  // {} stands for part of one name, and a last * for all the rest.
  // Is called from many threads. An InputError becomes a 400 with its message, and any other exception a 500.
  std::function<Response(const Request&)> handle;
  Access access = Access::own_pages;
  std::size_t most_body_bytes = 0;
};

struct ServerOptions {
  std::string host = "127.0.0.1";
  int port = 0;                      // 0 takes any that is free.
  std::vector<std::string> origins;  // Such as "https://example.com", or "*" for all.
};

class Server {
 public:
  // `progress` stops `run`, and is warned of each request that fails through no fault of its own.
  explicit Server(ServerOptions options, Progress progress = {});

  // Before `run`. The first route that matches answers.
  void add(Route route) { routes_.push_back(std::move(route)); }
  // Serves the files below `folder` at `prefix`, which ends in a slash.
  void add_folder(const std::string& prefix, const std::filesystem::path& folder);

  // Takes the port, and returns it. Throws InputError if it is in use, or the host is not this machine.
  int bind();
  // After `bind`: "http://127.0.0.1:8080".
  std::string url() const;
  // After `bind`: answers requests until it is cancelled, and then throws Cancelled.
  void run();

  Response answer(Request request, const ReadBody& read_body) const;

 private:
  bool is_own_host(const std::string& authority) const;
  bool shares_with(const std::string& origin) const;
  Response dispatch(Request& request, const ReadBody& read_body) const;
  Response call(const Route& route, Request& request, const ReadBody& read_body) const;

  ServerOptions options_;
  Progress progress_;
  std::vector<Route> routes_;
  std::unique_ptr<Listener> listener_;
};

// Where `relative` leads from `folder`, past any links, unless that is outside it. The file need not exist.
std::optional<std::filesystem::path> path_inside(const std::filesystem::path& folder, const std::string& relative);

}  // namespace esker::server

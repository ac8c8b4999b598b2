#include "server/server.h"

#include <fmt/format.h>

#include <cstring>
#include <future>

#include "core/parallel.h"
#include "core/text.h"
#include "platform/host_names.h"
#include "platform/module.h"
#include "platform/output_file.h"

namespace esker::server {
namespace {

namespace fs = std::filesystem;

// A page loads nothing from elsewhere, and runs no script but its own files.
constexpr auto kPolicy =
    "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; object-src 'none'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

std::unique_ptr<Listener> new_listener() {
  void* make = module_symbol(ESKER_HTTP_MODULE, "esker_new_listener", "serving needs cpp-httplib");
  return std::unique_ptr<Listener>(reinterpret_cast<decltype(&esker_new_listener)>(make)());
}

// The host in "name:8080" or "[::1]:8080", without brackets.
std::string host_of(std::string_view authority) {
  const std::size_t colon = authority.find_last_not_of("0123456789");
  if (colon != std::string_view::npos && authority[colon] == ':') authority = authority.substr(0, colon);
  const bool bracketed = authority.starts_with('[') && authority.ends_with(']');
  return lowercase(bracketed ? authority.substr(1, authority.size() - 2) : authority);
}

bool is_loopback(const std::string& host) { return host == "localhost" || host == "127.0.0.1" || host == "::1"; }
bool is_wildcard(const std::string& host) { return host == "0.0.0.0" || host == "::"; }

// As a browser would send it.
std::string checked_origin(const std::string& typed) {
  std::string origin = lowercase(typed);
  if (origin.ends_with('/')) origin.pop_back();
  const std::size_t scheme = origin.find("://");
  if (origin == "*" || (scheme != std::string::npos && origin.find_first_of("/*", scheme + 3) == std::string::npos)) {
    return origin;
  }
  throw InputError(fmt::format("\"{}\" is not an origin", typed),
                   "write a scheme and a host with no path, such as https://example.com, or '*' for all");
}

std::optional<std::vector<std::string>> match(std::string_view pattern, std::string_view path) {
  std::vector<std::string> captures;
  while (!pattern.empty() && pattern != "*") {
    if (pattern.starts_with("{}")) {
      pattern.remove_prefix(2);
      const std::size_t end =
          std::min({path.find('/'), pattern.empty() ? path.size() : path.find(pattern[0]), path.size()});
      if (end == 0) return std::nullopt;
      captures.emplace_back(path.substr(0, end));
      path.remove_prefix(end);
    } else if (path.starts_with(pattern[0])) {
      pattern.remove_prefix(1);
      path.remove_prefix(1);
    } else {
      return std::nullopt;
    }
  }
  if (pattern.empty() && !path.empty()) return std::nullopt;
  if (!pattern.empty()) captures.emplace_back(path);
  return captures;
}

const char* type_of(const fs::path& file) {
  constexpr std::array<std::pair<std::string_view, const char*>, 6> kTypes{{{".html", "text/html; charset=utf-8"},
                                                                            {".js", "text/javascript"},
                                                                            {".css", "text/css"},
                                                                            {".json", "application/json"},
                                                                            {".png", "image/png"},
                                                                            {".svg", "image/svg+xml"}}};
  for (const auto& [extension, type] : kTypes) {
    if (file.extension() == extension) return type;
  }
  return "application/octet-stream";
}

Response file_from(const fs::path& folder, const std::string& name) {
  const auto path = path_inside(folder, name.empty() ? "index.html" : name);
  std::error_code error;
  if (!path || !fs::is_regular_file(*path, error)) return plain_text(404, "there is no such file");
  const File file = File::open(*path);
  Response response{200, type_of(*path), std::string(file.size(), '\0')};
  file.read(0, std::as_writable_bytes(std::span(response.body)));
  return response;
}

}  // namespace

std::optional<fs::path> path_inside(const fs::path& folder, const std::string& relative) {
  if (relative.find('\0') != std::string::npos) return std::nullopt;
  std::error_code error;
  const fs::path root = fs::canonical(folder, error);
  if (error) return std::nullopt;
  // Without its dots first, since weakly_canonical follows no link that comes after "missing/..".
  fs::path path = fs::weakly_canonical((root / relative).lexically_normal(), error);
  if (error || std::mismatch(root.begin(), root.end(), path.begin(), path.end()).first != root.end()) return {};
  if (fs::is_symlink(path, error)) return std::nullopt;  // A link that leads nowhere yet.
  return path;
}

Server::Server(ServerOptions options, Progress progress)
    : options_(std::move(options)), progress_(std::move(progress)) {
  std::string& host = options_.host;
  host = host.starts_with('[') && host.ends_with(']') ? host_of(host) : lowercase(host);
  if (host.empty()) throw InputError("the host is empty", "use 127.0.0.1 for this machine alone, or 0.0.0.0 for all");
  for (std::string& origin : options_.origins) origin = checked_origin(origin);
}

void Server::add_folder(const std::string& prefix, const fs::path& folder) {
  add({"GET", prefix + "*", [folder](const Request& request) { return file_from(folder, request.captures[0]); }});
}

int Server::bind() {
  listener_ = new_listener();
  const int port = listener_->bind(options_.host, options_.port);
  if (port > 0) return options_.port = port;
  const std::string cause = fmt::format("cannot listen on {} port {}: ", options_.host, options_.port);
  if (port == -EADDRINUSE) throw InputError(cause + "it is in use", "give another --port, or 0 for any free one");
  if (port == -EACCES) throw InputError(cause + "it is reserved", "give a --port from 1024 up");
  if (port == 0 || port == -EADDRNOTAVAIL) {
    throw InputError(cause + "that is not an address of this machine", "give --host 0.0.0.0 for all of them");
  }
  throw SystemError(cause + std::strerror(-port));
}

std::string Server::url() const {
  const std::string host = is_wildcard(options_.host) ? "localhost" : options_.host;
  return fmt::format("http://{}:{}", host.find(':') == std::string::npos ? host : "[" + host + "]", options_.port);
}

void Server::run() {
  const int threads = 16 + thread_count();  // Enough that quick requests pass those that wait for a core.
  auto listening = std::async(std::launch::async, [&] {
    listener_->run([this](Request request, const ReadBody& body) { return answer(std::move(request), body); }, threads);
  });
  // A signal's handler can only set the flag.
  while (listening.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    if (progress_.cancel != nullptr && *progress_.cancel) listener_->stop();
  }
  listening.get();
  progress_.check();
  throw SystemError("the server's socket has failed");
}

// A site can point its own name at this machine (DNS rebinding), but cannot make a browser send ours, or a number.
bool Server::is_own_host(const std::string& authority) const {
  const std::string host = host_of(authority);
  if (is_loopback(host) || host == options_.host) return true;
  return is_wildcard(options_.host) && (is_ip_address(host) || host == machine_name());
}

bool Server::shares_with(const std::string& origin) const {
  const std::size_t scheme = origin.find("://");
  return (scheme != std::string::npos && is_loopback(host_of(origin.substr(scheme + 3)))) ||
         std::ranges::any_of(options_.origins,
                             [&](const auto& allowed) { return allowed == "*" || allowed == origin; });
}

Response Server::answer(Request request, const ReadBody& read_body) const {
  Response response = dispatch(request, read_body);
  response.headers.insert({{"Cache-Control", "no-cache"},  // The next server on this port may have another recipe.
                           {"Content-Security-Policy", kPolicy},
                           {"Cross-Origin-Resource-Policy", "same-origin"},
                           {"Vary", "Origin"},
                           {"X-Content-Type-Options", "nosniff"},
                           {"X-Frame-Options", "DENY"}});
  return response;
}

Response Server::dispatch(Request& request, const ReadBody& read_body) const {
  if (!is_own_host(request.header("host"))) return plain_text(403, "this server answers only to its own host name");
  const std::string origin = request.header("origin");
  const bool foreign = !origin.empty() && origin != "http://" + request.header("host");
  const bool preflight = request.method == "OPTIONS" && foreign;
  const std::string method = preflight ? request.header("access-control-request-method") : request.method;
  std::string other_methods;
  for (const Route& route : routes_) {
    auto captures = match(route.pattern, request.path);
    if (!captures) continue;
    if (route.method != method) {
      other_methods += (other_methods.empty() ? "" : ", ") + route.method;
      continue;
    }
    if (foreign && route.access != Route::Access::shared) return plain_text(403, "this is for the server's own pages");
    if (foreign && !shares_with(origin)) return plain_text(403, "pages of that origin need --allow-origin");
    request.captures = std::move(*captures);
    Response response =
        preflight ? Response{204, "", "", {{"Access-Control-Allow-Headers", "*"}}} : call(route, request, read_body);
    if (foreign) response.headers["Access-Control-Allow-Origin"] = origin;
    return response;
  }
  if (other_methods.empty()) return plain_text(404, "there is nothing at this address: see /");
  Response refusal = plain_text(405, "this address takes " + other_methods);
  refusal.headers["Allow"] = other_methods;
  return refusal;
}

Response Server::call(const Route& route, Request& request, const ReadBody& read_body) const {
  try {
    auto body = read_body(route.most_body_bytes);
    if (!body)
      return plain_text(413, fmt::format("the body must be whole, and at most {} bytes", route.most_body_bytes));
    request.body = std::move(*body);
    return route.handle(request);
  } catch (const InputError& error) {
    return plain_text(400, error.what());
  } catch (const Cancelled&) {
    return plain_text(503, "the work was cancelled");
  } catch (const std::exception& error) {
    if (progress_.on_warning)
      progress_.on_warning(fmt::format("a request for {} failed: {}", route.pattern, error.what()));
    return plain_text(500, error.what());
  }
}

}  // namespace esker::server

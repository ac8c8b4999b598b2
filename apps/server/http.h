// Requests and responses, free of any HTTP library.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace esker::server {

struct Request {
  std::string method;  // HEAD arrives as GET.
  std::string path;    // Decoded, without the query.
  std::map<std::string, std::string> query;
  std::map<std::string, std::string> headers;  // By names in lower case.
  std::vector<std::string> captures;           // What the route's {} and * stand for.
  std::string body;

  // Empty if there is none.
  std::string header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
  }
};

struct Response {
  int status = 200;
  std::string type;
  std::string body;
  std::map<std::string, std::string> headers;
};

inline Response plain_text(int status, const std::string& text) {
  return {status, "text/plain; charset=utf-8", text + "\n"};
}

// Fetches a request's body, or nothing if it is cut short or has more than `most` bytes.
using ReadBody = std::function<std::optional<std::string>(std::size_t most)>;

// A socket and its threads. The module in listener/ makes them.
class Listener {
 public:
  // Is called from many threads, and does not throw.
  using Answer = std::function<Response(Request, const ReadBody&)>;

  virtual ~Listener() = default;
  // The port, or else the negative of errno, which is 0 for a name that has no address. Port 0 takes any.
  virtual int bind(const std::string& host, int port) = 0;
  // Returns once `stop` has taken effect and the requests in hand are answered, or else the socket has failed.
  virtual void run(const Answer& answer, int threads) = 0;
  // From any thread. It has no effect until `run` has begun.
  virtual void stop() = 0;
};

// The module's one symbol. The caller owns the result.
extern "C" [[gnu::visibility("default")]] Listener* esker_new_listener();

}  // namespace esker::server

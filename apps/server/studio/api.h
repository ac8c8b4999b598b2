// What the studio's routes share: how they read a query, and how they refuse.
#pragma once

#include "core/geometry.h"
#include "server/server.h"

namespace esker::server::studio {

// An InputError with a status other than 400.
class Refusal : public InputError {
 public:
  enum Status { forbidden = 403, missing = 404, conflict = 409, gone = 410, unconfirmed = 428 };

  Refusal(Status status, const std::string& cause, const std::string& hint = "", const Location& where = {})
      : InputError(where, cause, hint), status_(status) {}
  Status status() const { return status_; }

 private:
  Status status_;
};

// Adds `route` below /api/. Whatever it throws reaches the page as a Fault.
void add_api(Server& server, Route route);

// Each throws InputError if the query has no such value.
const std::string& text_in(const Request& request, const std::string& name);
double number_in(const Request& request, const std::string& name, double low, double high);
Index whole_in(const Request& request, const std::string& name, Index low, Index high);

}  // namespace esker::server::studio

// Level of detail for the studio's 3D view: the routes that studio/src/views/flight/routes.ts calls.
#pragma once

#include "server/server.h"
#include "server/studio/terrains.h"

namespace esker::server::studio {

// `terrains` must outlive the server's `run`.
void add_flight_routes(Server& server, Terrains& terrains);

}  // namespace esker::server::studio

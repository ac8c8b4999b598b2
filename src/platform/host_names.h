// Names on the network.
#pragma once

#include <string>

namespace esker {

// Of version 4 or 6, as opposed to a name that must be looked up.
bool is_ip_address(const std::string& host);

// In lower case.
std::string machine_name();

}  // namespace esker

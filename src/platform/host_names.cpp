#include "platform/host_names.h"

#include <arpa/inet.h>
#include <unistd.h>

#include <array>

#include "core/text.h"

namespace esker {

bool is_ip_address(const std::string& host) {
  in6_addr address{};
  return host.find('\0') == std::string::npos &&
         (inet_pton(AF_INET, host.c_str(), &address) == 1 || inet_pton(AF_INET6, host.c_str(), &address) == 1);
}

std::string machine_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return lowercase(name.data());
}

}  // namespace esker

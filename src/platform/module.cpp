#include "platform/module.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <cstdlib>

#include "core/error.h"

namespace esker {

// Where a program lies below the prefix. A library states its own: see esker_place in cmake/Layout.cmake.
[[gnu::weak]] const char* binary_folder() { return ESKER_BIN_DIR; }

namespace {

namespace fs = std::filesystem;

// The program or library that holds this code, with links followed.
fs::path find_binary() noexcept {
  Dl_info info;
  void* entry = nullptr;
  if (dladdr1(reinterpret_cast<void*>(&find_binary), &info, &entry, RTLD_DL_LINKMAP) == 0) return {};
  const char* library = static_cast<const link_map*>(entry)->l_name;
  std::error_code error;
  return *library == '\0' ? fs::read_symlink("/proc/self/exe", error) : fs::canonical(library, error);
}

// Taken on loading, since a library's name may be relative to a working folder that the host then leaves.
const fs::path kBinary = find_binary();

// `name` is relative to the prefix.
fs::path installed(const char* name) {
  if (kBinary.empty()) throw SystemError("cannot tell where esker is installed", "mount /proc");
  return (kBinary.parent_path() / fs::path(name).lexically_relative(binary_folder())).lexically_normal();
}

}  // namespace

void* module_symbol(const char* file, const char* symbol, const std::string& needs) {
  const fs::path folder = installed(ESKER_MODULE_DIR);
  void* handle = dlopen((folder / file).c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* address = handle != nullptr ? dlsym(handle, symbol) : nullptr;
  if (address == nullptr) {
    throw SystemError(fmt::format("cannot load a module: {}", dlerror()),
                      fmt::format("{} installed, and {} in {}", needs, file, folder.string()));
  }
  return address;
}

fs::path data_folder() {
  const char* named = std::getenv("ESKER_DATA");
  return named != nullptr && *named != '\0' ? fs::absolute(named) : installed(ESKER_DATA_DIR);
}

}  // namespace esker

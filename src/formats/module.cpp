#include "formats/module.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <filesystem>

#include "core/error.h"

namespace esker {

void* module_symbol(const char* file, const char* symbol, const std::string& needs) {
  const auto library = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib" / file;
  void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* address = handle != nullptr ? dlsym(handle, symbol) : nullptr;
  if (address == nullptr) {
    throw SystemError(fmt::format("cannot load a module: {}", dlerror()),
                      needs + " installed, and the module in the folder lib beside the program's folder");
  }
  return address;
}

}  // namespace esker

// Functions that a library may or may not have been built with.
#pragma once

#include <dlfcn.h>

namespace esker {

// Null unless the calling module, or a library that it links, has the function. It is inline, to search from there.
inline void (*find_function(const char* name))() { return reinterpret_cast<void (*)()>(dlsym(RTLD_DEFAULT, name)); }

}  // namespace esker

// Libraries that are slow to start are linked only by modules, which are loaded on first use.
#pragma once

#include <string>

namespace esker {

// The address of `symbol` in the module `file`, which lies in the folder lib beside the program's folder.
// `needs` tells the user what the module is for, and what it links.
void* module_symbol(const char* file, const char* symbol, const std::string& needs);

}  // namespace esker

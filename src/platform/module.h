// The files that are installed with esker. They are found from the binary that holds this code, wherever it is moved.
#pragma once

#include <filesystem>
#include <string>

namespace esker {

// Libraries that are slow to start are linked only by modules, which are loaded on first use. This is the address of
// `symbol` in the module `file`. `needs` tells the user what the module is for, and what it links.
void* module_symbol(const char* file, const char* symbol, const std::string& needs);

// Holds the folders examples and studio. The variable ESKER_DATA names another.
std::filesystem::path data_folder();

}  // namespace esker

// Runs the real program.
#pragma once

#include "support/files.h"

namespace esker::test {

inline const std::string kEsker = "'" + program_file().string() + "'";

inline Finished esker(const TempFolder& folder, const std::string& arguments) {
  return shell(folder, kEsker + " " + arguments);
}

}  // namespace esker::test

// Runs the real program.
#pragma once

#include "support/files.h"

namespace esker::test {

inline const std::string kEsker = "'" ESKER_PROGRAM "'";

inline Finished esker(const TempFolder& folder, const std::string& arguments) {
  return shell(folder, kEsker + " " + arguments);
}

}  // namespace esker::test

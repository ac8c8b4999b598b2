// What has a hash: each example, and each line of cases.txt. Paths start at the repository's root.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace esker::test {

struct Subject {
  // "full": an example as it is. "quick": with small bakes and few samples. "outside": one that reads the system's data
  // through GDAL. "case": one layer, on each kind of world.
  std::string kind;
  std::string name;
  std::function<std::string()> hashes;  // As words such as "heights=0123456789ab"; null if its data is absent.
};

// Throws if some op, or some choice of an op's, has no case.
std::vector<Subject> subjects();

}  // namespace esker::test

// Prints the manual's reference page.
#include <cstdio>

#include "commands/reference.h"
#include "ops/registry.h"

int main() { return std::fputs(esker::reference_page(esker::ops::registry()).c_str(), stdout) < 0 ? 1 : 0; }

// Prints the manual's reference page.
#include <cstdio>

#include "ops/registry.h"
#include "recipe/reference.h"

int main() { return std::fputs(esker::reference_page(esker::ops::registry()).c_str(), stdout) < 0 ? 1 : 0; }

#pragma once
#include <cstdlib>
inline float T(const char* name, float usual) {
  const char* v = std::getenv(name);
  return v ? float(std::atof(v)) : usual;
}

#include "esker/esker.hpp"

const char* esker::v1::version() { return ESKER_VERSION; }

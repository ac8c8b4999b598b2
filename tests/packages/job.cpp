// job RECIPE OUTPUT
#include <esker/esker.hpp>
#include <iostream>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  try {
    esker::Terrain(esker::Recipe::load(argv[1])).write(argv[2]);
  } catch (const esker::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

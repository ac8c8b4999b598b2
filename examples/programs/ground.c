/* ground RECIPE X Y prints the height of the ground there. A heightmap will do for a recipe. */
#include <esker/esker.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  if (argc != 4) {
    fprintf(stderr, "usage: ground RECIPE X Y\n");
    return 2;
  }
  const esker_point point = {strtod(argv[2], NULL), strtod(argv[3], NULL)};
  esker_recipe* recipe = NULL;
  esker_terrain* terrain = NULL;
  float height = 0;

  esker_status status = esker_recipe_load(argv[1], &recipe);
  if (status == ESKER_OK) status = esker_terrain_new(recipe, 0, NULL, &terrain);
  if (status == ESKER_OK) status = esker_terrain_height(terrain, point, &height);
  if (status == ESKER_OK) {
    printf("%.2f m\n", height);
  } else {
    fprintf(stderr, "%s\n", esker_message());
  }
  esker_terrain_free(terrain);
  esker_recipe_free(recipe);
  return status == ESKER_OK ? 0 : 1;
}

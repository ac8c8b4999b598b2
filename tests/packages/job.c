/* job RECIPE OUTPUT */
#include <esker/esker.h>
#include <stdio.h>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  esker_recipe* recipe = NULL;
  esker_terrain* terrain = NULL;
  esker_status status = esker_recipe_load(argv[1], &recipe);
  if (status == ESKER_OK) status = esker_terrain_new(recipe, 0, NULL, &terrain);
  if (status == ESKER_OK) status = esker_terrain_write(terrain, argv[2], NULL, 0, NULL, NULL, NULL);
  if (status != ESKER_OK) fprintf(stderr, "%s\n", esker_message());
  esker_terrain_free(terrain);
  esker_recipe_free(recipe);
  return (int)status;
}

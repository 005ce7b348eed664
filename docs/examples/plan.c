/* Builds a roadmap of a map in memory, and plans a route through the one door of its wall. */
#include <prm.h>
#include <stdio.h>
#include <stdlib.h>

static void check(prm_status status) {
  if (status == PRM_OK) return;
  fprintf(stderr, "%s\n", prm_last_error());
  exit(status);
}

int main(void) {
  static int8_t cells[101][101];
  for (int y = 0; y < 101; ++y) cells[y][50] = y != 50;
  const double resolution[3] = {1, 1, 1};
  const double origin[3] = {-0.5, -0.5, -0.5};
  const double start[3] = {10, 10, 0};
  const double goal[3] = {90, 10, 0};

  prm_options* options;
  prm_context* context;
  prm_map* map;
  prm_roadmap* roadmap;
  prm_route* route;
  check(prm_options_create(&options));
  check(prm_options_set(options, "nodes", "200"));
  check(prm_context_create(options, &context));
  check(prm_map_create(context, &cells[0][0], 101, 101, 1, resolution, origin, 0, &map));
  check(prm_build(context, map, options, &roadmap));
  check(prm_plan(roadmap, start, goal, 0, &route));

  if (prm_route_outcome(route) == PRM_ROUTE_FOUND) {
    const double* point = prm_route_points(route);
    for (int64_t i = 0; i < prm_route_point_count(route); ++i, point += 3) {
      printf("%g %g\n", point[0], point[1]);
    }
    printf("a route of %.1f m\n", prm_route_length(route));
  }

  prm_route_destroy(route);
  prm_roadmap_destroy(roadmap);
  prm_map_destroy(map);
  prm_context_destroy(context);
  prm_options_destroy(options);
  return 0;
}

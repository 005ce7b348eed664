/* The queries that python_package.py times, asked from C. */
#include "prm.h"

/* Each query is a start and a goal. Returns the sum of the routes' lengths, or -1 on a failure. */
PRM_API double plan_loop(const prm_roadmap* roadmap, const double (*queries)[2][3], int64_t count) {
  double sum = 0;
  for (int64_t k = 0; k < count; ++k) {
    prm_route* route = 0;
    if (prm_plan(roadmap, queries[k][0], queries[k][1], 0, &route) != PRM_OK) return -1;
    if (prm_route_outcome(route) == PRM_ROUTE_FOUND) sum += prm_route_length(route);
    prm_route_destroy(route);
  }
  return sum;
}

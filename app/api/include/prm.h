/* libprm: exact probabilistic roadmaps on the GPU or the CPU. docs/c-api.md is the guide.
 *
 * Errors. A function that can fail returns a prm_status, and prm_last_error() then says why. It
 * never throws, prints or exits, and on failure sets the object that it would have made to NULL.
 *
 * Ownership. Each object has a *_destroy function, which accepts NULL. Objects may be destroyed in
 * any order, and no function keeps a pointer to the caller's arrays or strings.
 *
 * Threads. Any thread may call any function, and any number may share an object that they pass as
 * const. Calls that work on one context take turns, and so does all reading and writing of files.
 *
 * GPU memory. The arrays of prm_map_create, prm_change_patch, prm_roadmap_matrices and prm_matrix
 * may each lie in the first GPU's memory. The call then waits for the work that any stream has
 * queued there, and returns when its own is done.
 *
 * Lengths are in metres. A position is three doubles: world x, y and z. */
#ifndef PRM_H
#define PRM_H

#include <stdint.h>

#define PRM_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef enum prm_status {
  PRM_OK = 0,
  PRM_ERROR_RUNTIME = 1,     /* The disk, the system or a bug. */
  PRM_ERROR_USAGE = 2,       /* A wrong argument or option. */
  PRM_ERROR_INPUT = 3,       /* A file, map or node cannot be used. */
  PRM_ERROR_DEVICE = 4,      /* The GPU failed. */
  PRM_ERROR_LIMIT = 5,       /* Past a stated limit, or past the memory at hand. */
  PRM_ERROR_UNAVAILABLE = 6, /* The back end asked for does not exist here. */
  PRM_ERROR_CANCELLED = 7
} prm_status;

/* Such as "0.3.0". */
PRM_API const char* prm_version(void);

/* One line about this thread's latest failure, valid until its next. */
PRM_API const char* prm_last_error(void);

/* ---- Options: the keys of a config file. A function reads those that concern it, at the time of
 * the call, and takes NULL for the defaults. */

typedef struct prm_options prm_options;

PRM_API prm_status prm_options_create(prm_options** options);
/* As on the command line: ("nodes", "500"), ("connect", "knn:16"), ("preset", "shortest").
 * A value replaces the key's last, but each "keep-out" or "speed-zones" adds a file. */
PRM_API prm_status prm_options_set(prm_options* options, const char* key, const char* value);
PRM_API void prm_options_destroy(prm_options* options);

/* ---- Context: the threads, the GPU and its buffers. Keep one, since they are slow to set up. */

typedef struct prm_context prm_context;
typedef void (*prm_message_handler)(void* user_data, int is_warning, const char* message);
typedef void (*prm_progress_handler)(void* user_data, const char* stage, double share_done);

PRM_API prm_status prm_context_create(const prm_options* options, prm_context** context);
/* Notes and warnings go to the handler, on the thread whose call caused them; without one they are
 * dropped. The handler may call prm_context_cancel but nothing else of this library. */
PRM_API prm_status prm_context_on_message(prm_context* context, prm_message_handler handler,
                                          void* user_data);
/* Long calls tell the handler their stage and how much of it is done, from 0 to 1, on the same
 * terms. */
PRM_API prm_status prm_context_on_progress(prm_context* context, prm_progress_handler handler,
                                           void* user_data);
/* Makes the long calls now at work on the context, and a prm_plan that is preparing its search,
 * fail with PRM_ERROR_CANCELLED. Later calls are not affected. Safe in a signal handler. */
PRM_API void prm_context_cancel(prm_context* context);
PRM_API void prm_context_destroy(prm_context* context);

/* ---- Map */

typedef struct prm_map prm_map;

/* From any file that `prm build` reads. */
PRM_API prm_status prm_map_load(prm_context* context, const char* path, const prm_options* options,
                                prm_map** map);
/* Cell (x, y, z) is cells[(z * ny + y) * nx + x]: 0 free, above 0 blocked, below 0 unknown.
 * `origin` is the outer corner of cell (0, 0, 0), about which `yaw` (radians) turns the map. */
PRM_API prm_status prm_map_create(prm_context* context, const int8_t* cells, int64_t nx, int64_t ny,
                                  int64_t nz, const double resolution[3], const double origin[3],
                                  double yaw, prm_map** map);
PRM_API void prm_map_destroy(prm_map* map);

/* ---- Roadmap. It never changes, and holds N as one bit per pair. */

typedef struct prm_roadmap prm_roadmap;

PRM_API prm_status prm_build(prm_context* context, const prm_map* map, const prm_options* options,
                             prm_roadmap** roadmap);
/* Instead of sampling, makes the cells of these `count` positions the nodes, in this order. */
PRM_API prm_status prm_build_with_nodes(prm_context* context, const prm_map* map,
                                        const prm_options* options, const double* positions,
                                        int64_t count, prm_roadmap** roadmap);
PRM_API prm_status prm_roadmap_load(prm_context* context, const char* path, prm_roadmap** roadmap);
/* Writes the file that `prm build` would, whole or not at all, and never onto a source. */
PRM_API prm_status prm_roadmap_save(const prm_roadmap* roadmap, const char* path);
PRM_API void prm_roadmap_destroy(prm_roadmap* roadmap);

/* Both are 0 for NULL. An edge is counted once, not once per direction. */
PRM_API int64_t prm_roadmap_node_count(const prm_roadmap* roadmap);
PRM_API int64_t prm_roadmap_edge_count(const prm_roadmap* roadmap);

/* Fills `positions`, n x 3 for n nodes. */
PRM_API prm_status prm_roadmap_nodes(const prm_roadmap* roadmap, double* positions);
/* Fills `yaws`, one for each node of a vehicle's roadmap. Every position that such a roadmap is
 * given has a yaw in place of z; at a goal, NaN takes any. */
PRM_API prm_status prm_roadmap_yaws(const prm_roadmap* roadmap, double* yaws);
/* Fills `distances` with rows of D and `collisions` with those of N (1 where the segment collides).
 * Each is row_count x n, or NULL. Rows 0 to n are the whole matrices, which are symmetric unless
 * they are a vehicle's. */
PRM_API prm_status prm_roadmap_matrices(const prm_roadmap* roadmap, int64_t first_row,
                                        int64_t row_count, float* distances, uint8_t* collisions);
/* Fills a CSR matrix of the free edges, from a roadmap that stores a graph. Row i holds those that
 * leave node i, so it is symmetric unless an edge of a given graph runs one way. `indptr` has n + 1
 * entries. The others get indptr[n], which is at most two for each edge. */
PRM_API prm_status prm_roadmap_graph(const prm_roadmap* roadmap, int64_t* indptr, int32_t* indices,
                                     float* lengths);
/* Fills the cost of each of those entries, and its speed limit in percent, with 0 for none. Either
 * may be NULL. */
PRM_API prm_status prm_roadmap_costs(const prm_roadmap* roadmap, double* costs,
                                     float* speed_limits);
/* Fills `ids` with each node's id in a given graph, and otherwise with its index. */
PRM_API prm_status prm_roadmap_node_ids(const prm_roadmap* roadmap, int64_t* ids);

/* ---- Route */

typedef struct prm_route prm_route;

typedef enum prm_outcome {
  PRM_ROUTE_FOUND = 0,
  PRM_ROUTE_DISCONNECTED = 1,
  PRM_ROUTE_START_BLOCKED = 2,
  PRM_ROUTE_GOAL_BLOCKED = 3,
  PRM_ROUTE_START_OUTSIDE = 4,
  PRM_ROUTE_GOAL_OUTSIDE = 5,
  PRM_ROUTE_NO_ROADMAP_ROUTE = 6, /* The map has a route, and the roadmap has none. */
  PRM_ROUTE_NOT_FOUND = 7,        /* The search for a vehicle's route gave up without a proof. */
  PRM_ROUTE_NO_SCHEDULE = 8       /* None was found among the other robots of a fleet. */
} prm_outcome;

/* That no route exists is an answer, not an error: see prm_route_outcome. A blocked end moves to
 * the nearest free cell within `snap`. A query never waits for the GPU or for an index. */
PRM_API prm_status prm_plan(const prm_roadmap* roadmap, const double start[3], const double goal[3],
                            double snap, prm_route** route);
/* The same, with the options on, clearance, smooth, step, speed and acceleration. */
PRM_API prm_status prm_plan_with_options(const prm_roadmap* roadmap, const double start[3],
                                         const double goal[3], double snap,
                                         const prm_options* options, prm_route** route);
/* A route that was not found has no points and an infinite length. NULL counts as disconnected. */
PRM_API prm_outcome prm_route_outcome(const prm_route* route);
PRM_API double prm_route_length(const prm_route* route);
PRM_API int64_t prm_route_point_count(const prm_route* route);
/* The positions from start to goal, which live as long as the route. */
PRM_API const double* prm_route_points(const prm_route* route);
/* The least distance to an obstacle or to a wall at the map's side, if the route was planned with
 * any of those options; else NaN. */
PRM_API double prm_route_clearance(const prm_route* route);
/* One value per point, or NULL. A smooth route has headings, in radians from the x axis towards the
 * y axis. With speed and acceleration it has times, in seconds from the start. */
PRM_API const double* prm_route_headings(const prm_route* route);
PRM_API const double* prm_route_times(const prm_route* route);
/* A vehicle's route has headings too, and for each point how it is reached: 1 forwards, -1 in
 * reverse, and 0 at the start and by a turn on the spot. NULL for any other route. */
PRM_API const int8_t* prm_route_directions(const prm_route* route);
/* On the roadmap a route has a cost, and passes nodes. Any other costs its length and passes none.
 */
PRM_API double prm_route_cost(const prm_route* route);
PRM_API int64_t prm_route_node_count(const prm_route* route);
PRM_API const int32_t* prm_route_nodes(const prm_route* route);
PRM_API void prm_route_destroy(prm_route* route);

/* Checks the line through `count` positions from anywhere. `is_safe` is 1 if it stays in the map
 * and keeps the robot's radius, else 0. `clearance` may be NULL. */
PRM_API prm_status prm_verify_path(const prm_roadmap* roadmap, const double* positions,
                                   int64_t count, int* is_safe, double* clearance);

/* Builds now the index that makes prm_plan fast. Otherwise a thread of the library does, once there
 * have been enough queries to pay for it. */
PRM_API prm_status prm_roadmap_prepare(const prm_roadmap* roadmap);

/* ---- Many routes at once, on all threads, or on the GPU where that ends sooner. These are long
 * calls on the roadmap's context, and read the option `snap`. All but prm_matrix read those of
 * prm_plan_with_options too; a timed tour comes to rest at each stop. */

typedef struct prm_routes prm_routes;

/* Route k is what prm_plan gives for position k of `starts` and of `goals`. */
PRM_API prm_status prm_plan_many(const prm_roadmap* roadmap, const double* starts,
                                 const double* goals, int64_t count, const prm_options* options,
                                 prm_routes** routes);
/* 0 for NULL. */
PRM_API int64_t prm_routes_count(const prm_routes* routes);
/* One for each query, infinite where there is no route. They live as long as the routes. */
PRM_API const double* prm_routes_lengths(const prm_routes* routes);
PRM_API prm_status prm_routes_get(const prm_routes* routes, int64_t index, prm_route** route);
PRM_API void prm_routes_destroy(prm_routes* routes);

/* Fills `lengths`, point_count x target_count, with the length of a route from each point to each
 * target: infinite exactly where prm_plan finds none. With NULL for `targets` they are the points.
 */
PRM_API prm_status prm_matrix(const prm_roadmap* roadmap, const double* points, int64_t point_count,
                              const double* targets, int64_t target_count,
                              const prm_options* options, float* lengths);

/* A short route by all the points that the first usable one reaches; it also reads `closed-tour`
 * and `keep-order`.
 * Fills `order` with their indices as they are visited, and the rest of its `count` with -1. */
PRM_API prm_status prm_tour(const prm_roadmap* roadmap, const double* points, int64_t count,
                            const prm_options* options, int64_t* order, prm_route** route);

/* ---- Fleets. */

/* Schedules `count` robots on the roadmap's edges, so that no two ever overlap. Route k is that of
 * robot k, and has times; a robot without one stays at its start. A long call, which reads the
 * options `speed` (1 by default) and `snap`. */
PRM_API prm_status prm_fleet(const prm_roadmap* roadmap, const double* starts, const double* goals,
                             int64_t count, const prm_options* options, prm_routes** routes);
/* Rows of k, j and m, or NULL: the robot may leave its point k only once robot j has reached its
 * point m. Robots that obey them neither collide nor deadlock, whatever their speeds. */
PRM_API int64_t prm_route_after_count(const prm_route* route);
PRM_API const int32_t* prm_route_after(const prm_route* route);

/* ---- Changing maps. An update makes a new roadmap with the same nodes. The old one stays as it
 * is, and other threads may go on planning on it. */

typedef struct prm_change prm_change;
typedef struct prm_report prm_report;

/* A change takes effect in this order: its map, its patches, what it restores, what it frees, what
 * it blocks. */
PRM_API prm_status prm_change_create(prm_change** change);
/* The cells whose inside overlaps the box between two opposite corners. An infinite z stands for
 * every height on that side, and on a 2D map z does not count. prm_update refuses a box that would
 * block no cell. */
PRM_API prm_status prm_change_block(prm_change* change, const double a[3], const double b[3]);
PRM_API prm_status prm_change_free(prm_change* change, const double a[3], const double b[3]);
/* Its cells become what they were at the build. */
PRM_API prm_status prm_change_restore(prm_change* change, const double a[3], const double b[3]);
/* New values, laid out as for prm_map_create, for the nx x ny x nz cells from the map's cell
 * `first` on. What lies outside the map is ignored. */
PRM_API prm_status prm_change_patch(prm_change* change, const int8_t* cells, int64_t nx, int64_t ny,
                                    int64_t nz, const int64_t first[3]);
/* A whole new map, which must have the size, resolution, origin and yaw of the roadmap's.
 * prm_update refuses one that was loaded without a dataset, axes, threshold or free-value that the
 * roadmap's map was loaded with. */
PRM_API prm_status prm_change_map(prm_change* change, const prm_map* map);
PRM_API void prm_change_destroy(prm_change* change);

/* A long call on the roadmap's context. `report` may be NULL. */
PRM_API prm_status prm_update(const prm_roadmap* roadmap, const prm_change* change,
                              prm_roadmap** updated, prm_report** report);
/* Fills n values: 1 for a node that the robot may no longer enter. */
PRM_API prm_status prm_roadmap_disabled(const prm_roadmap* roadmap, uint8_t* disabled);
/* Sets `is_free` to 1 if a route that was planned before an update is as safe on this roadmap's map
 * as a new one would be, else to 0. */
PRM_API prm_status prm_route_is_free(const prm_route* route, const prm_roadmap* roadmap,
                                     int* is_free);

typedef enum prm_list {
  PRM_CLOSED_NODES = 0,
  PRM_OPENED_NODES = 1,
  PRM_CLOSED_EDGES = 2, /* Each edge is two nodes, the lower first. */
  PRM_OPENED_EDGES = 3,
  PRM_CUT_OFF_WAYPOINTS = 4 /* The tour reached them, and now does not. */
} prm_list;

/* How many nodes, edges or waypoints; 0 for NULL. */
PRM_API int64_t prm_report_count(const prm_report* report, prm_list list);
/* Their indices from 0, ascending, which live as long as the report. */
PRM_API const int32_t* prm_report_indices(const prm_report* report, prm_list list);
PRM_API void prm_report_destroy(prm_report* report);

/* ---- Places on Earth, and missions. A map has a place by its file, or by the option `crs` or
 * `anchor`. A place is three doubles: latitude, longitude and altitude. Positions and corners of
 * boxes that lie on the map only as places are taken as places, and those that lie on it either way
 * are refused. */

/* A copy of the map with the waypoints of a table, as --waypoints gives them. It reads the options
 * crs and anchor, and footprint, with which a third number is a yaw. */
PRM_API prm_status prm_map_with_waypoints(prm_context* context, const prm_map* map,
                                          const char* path, const prm_options* options,
                                          prm_map** copy);
/* These convert `count` points, and the two arrays may be the same. */
PRM_API prm_status prm_places_to_positions(const prm_roadmap* roadmap, const double* places,
                                           int64_t count, double* positions);
PRM_API prm_status prm_positions_to_places(const prm_roadmap* roadmap, const double* positions,
                                           int64_t count, double* places);
/* Does what `prm export` does with a saved roadmap, for missions and every other format. It reads
 * the options speed, autopilot, table and frame. */
PRM_API prm_status prm_export(prm_context* context, const char* roadmap_path,
                              const char* output_path, const prm_options* options);

#ifdef __cplusplus
}
#endif

#endif

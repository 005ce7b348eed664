#include <fmt/core.h>

#include <algorithm>

#include "app/api/gpu_memory.hpp"
#include "app/api/handles.hpp"
#include "io/text/units.hpp"

using namespace prm;
using namespace prm::api;

struct prm_routes {
  Routes routes;
};

prm_status prm_roadmap_prepare(const prm_roadmap* roadmap) {
  return guarded([&] {
    long_call(roadmap, [](const Roadmap& live, const Monitor& monitor) { live.prepare(monitor); });
  });
}

prm_status prm_plan_many(const prm_roadmap* roadmap, const double* starts, const double* goals,
                         int64_t count, const prm_options* options, prm_routes** routes) {
  return created(routes, [&] {
    const auto from = points_at(starts, count, "starts");
    const auto to = points_at(goals, count, "goals");
    return long_call(roadmap, [&](const Roadmap& live, const Monitor& monitor) {
      const Positions placed_from(from, live->map);
      const Positions placed_to(to, live->map);
      const HostBuffer<Query> queries(count);
      CpuExecutor(live.context().threads()).for_each(count, [&](std::int64_t i) {
        queries.data()[i] = {placed_from.points()[i], placed_to.points()[i]};
      });
      const Settings settings = settings_of(options);
      Routes plain = live.planning_on(settings.build.on)
                         .plan_all({queries.data(), from.size()}, settings.build.snap_m, monitor);
      return std::make_unique<prm_routes>(
          prm_routes{live.shaped(std::move(plain), settings.route, monitor)});
    });
  });
}

prm_status prm_fleet(const prm_roadmap* roadmap, const double* starts, const double* goals,
                     int64_t count, const prm_options* options, prm_routes** routes) {
  return created(routes, [&] {
    const auto from = points_at(starts, count, "starts");
    const auto to = points_at(goals, count, "goals");
    return long_call(roadmap, [&](const Roadmap& live, const Monitor& monitor) {
      std::vector<Query> tasks(from.size());
      std::ranges::transform(Positions(from, live->map).points(), Positions(to, live->map).points(),
                             tasks.begin(), [](Point a, Point b) { return Query{a, b}; });
      const Settings settings = settings_of(options);
      return std::make_unique<prm_routes>(prm_routes{
          Routes(live.fleet(tasks, settings.route.speed_m_s, settings.build.snap_m, monitor))});
    });
  });
}

int64_t prm_routes_count(const prm_routes* routes) {
  return routes != nullptr ? routes->routes.size() : 0;
}

const double* prm_routes_lengths(const prm_routes* routes) {
  return routes != nullptr ? routes->routes.lengths_m().data() : nullptr;
}

prm_status prm_routes_get(const prm_routes* routes, int64_t index, prm_route** route) {
  return created(route, [&] {
    const Routes& all = required(routes, "routes")->routes;
    if (index < 0 || index >= all.size()) {
      throw Error(Failure::kUsage, fmt::format("there is no route {} among {}", index, all.size()));
    }
    return std::make_unique<prm_route>(prm_route{all[index]});
  });
}

void prm_routes_destroy(prm_routes* routes) {
  delete routes;
}

prm_status prm_matrix(const prm_roadmap* roadmap, const double* points, int64_t point_count,
                      const double* targets, int64_t target_count, const prm_options* options,
                      float* lengths) {
  return guarded([&] {
    const auto from = on_host(points_at(points, point_count, "points"));
    const auto to =
        targets != nullptr ? on_host(points_at(targets, target_count, "targets")) : from;
    if (!from.empty() && !to.empty()) await_if_on_gpu(required(lengths, "lengths"));
    long_call(roadmap, [&](const Roadmap& live, const Monitor& monitor) {
      live.planning_on(settings_of(options).build.on)
          .measure(Positions(from, live->map).points(), Positions(to, live->map).points(),
                   settings_of(options).build.snap_m, lengths, monitor);
    });
  });
}

prm_status prm_tour(const prm_roadmap* roadmap, const double* points, int64_t count,
                    const prm_options* options, int64_t* order, prm_route** route) {
  return created(route, [&] {
    const BuildSettings settings = settings_of(options).build;
    required(order, "order");
    Tour tour = long_call(roadmap, [&](const Roadmap& live, const Monitor& monitor) {
      return live.planning_on(settings.on)
          .tour(Positions(points_at(points, count, "points"), live->map).points(),
                settings.tour_rule(), settings.snap_m, monitor, settings_of(options).route);
    });
    std::fill(std::ranges::copy(tour.order, order).out, order + count, -1);
    return std::make_unique<prm_route>(prm_route{std::move(tour.route)});
  });
}

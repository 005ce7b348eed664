#include <fmt/core.h>

#include "app/pipeline/explain.hpp"
#include "app/pipeline/update.hpp"
#include "app/python/core/bindings.hpp"
#include "io/text/points.hpp"
#include "io/text/units.hpp"
#include "kernels/base/profile.hpp"

namespace prm::python {
namespace {

constexpr double kSlowQuerySeconds = 0.05;

/// A route has few points, and NumPy takes a copy of them sooner than it takes them over.
nb::object points_of(const Route& route) {
  static const nb::handle ndarray =
      nb::object(nb::module_::import_("numpy").attr("ndarray")).release();
  const std::size_t count = route.points.size();
  return ndarray(nb::make_tuple(count, 3), nb::none(),
                 nb::bytearray(route.points.data(), count * sizeof(Point)));
}

/// The fields of `prm.Route`, in their order.
nb::object fields_of(Route route) {
  const auto per_point = [](std::vector<double>& values) {
    return values.empty() ? nb::none() : array_of<double>(std::move(values));
  };
  const bool found = route.status == RouteStatus::kOk;
  return nb::make_tuple(
      to_str(name_of(route.status)), found ? route.length_m : HUGE_VAL, points_of(route),
      route.clearance_m, per_point(route.headings_rad), per_point(route.times_s),
      route.start_snap_m, route.goal_snap_m, route.cost,
      route.cost ? array_of<std::int32_t>(std::move(route.nodes)) : nb::none(),
      route.directions.empty() ? nb::none() : array_of<std::int8_t>(std::move(route.directions)),
      to_str(found ? "" : explain(route)));
}

Point point_of(nb::handle given, const char* name, const Map& map) {
  // An array gives all its numbers at once far sooner than one by one.
  const bool is_plain = PyTuple_Check(given.ptr()) || PyList_Check(given.ptr());
  const nb::object numbers =
      !is_plain && nb::hasattr(given, "tolist") ? given.attr("tolist")() : nb::borrow(given);
  std::vector<double> xyz;
  if (nb::try_cast(numbers, xyz) && (xyz.size() == 2 || xyz.size() == 3)) {
    const GivenPoint point{xyz[0], xyz[1], xyz.size() == 3 ? std::optional(xyz[2]) : std::nullopt};
    if (const std::optional<Point> placed = point.place_on(map)) return position_of(*placed, map);
  }
  throw Error(Failure::kUsage, fmt::format("{} must be the numbers {}", name,
                                           map.extent().nz > 1 ? "x, y, z, as the map is 3D"
                                           : map.has_poses     ? "x, y, yaw"
                                                               : "x, y or x, y, z"));
}

Roadmap planning(HeldRoadmap& self, const Settings& settings) {
  return self.on(settings.runtime).planning_on(settings.build.on);
}

nb::object plan(HeldRoadmap& self, nb::handle start, nb::handle goal, const nb::dict& keywords) {
  const Call call(keywords, {kRouteGroup, "on", "snap", kMachineGroup}, self.runtime());
  const Settings& settings = call.settings();
  const Query query{point_of(start, "start", self.data().map),
                    point_of(goal, "goal", self.data().map)};
  UnknownSpace& unknown = self.unknown_space();
  const auto answer = [&, roadmap = planning(self, settings)](const Monitor& monitor) {
    Route route = roadmap.plan(query, settings.build.snap_m, monitor);
    roadmap.shape({&route, 1}, settings.route, monitor);
    unknown.blame({&route, 1}, {&query, 1}, settings.build.snap_m, monitor);
    return route;
  };
  const auto answer_here = [&] {
    const WithoutGil released;
    return answer({});
  };
  if (settings.runtime != self.runtime()) return fields_of(call.run(answer));

  // Ctrl-C needs a thread, which takes longer to start than most queries take. So only those get
  // one that follow a slow one, or are the first of their kind and have much to prepare.
  const bool is_plain = settings.route.is_plain();
  const std::pair kind(is_plain ? -1 : settings.route.clearance_m.value_or(0), settings.build.on);
  const Stopwatch watch;
  Route route = self.quick_kinds().contains(kind) ? answer_here() : call.run(answer);
  if (watch.seconds() > kSlowQuerySeconds) {
    self.quick_kinds().clear();
  } else if (is_plain || route.status == RouteStatus::kOk) {
    self.quick_kinds().insert(kind);
  }
  return fields_of(std::move(route));
}

Routes plan_many(HeldRoadmap& self, const ArrayOf<const double>& queries,
                 const nb::dict& keywords) {
  const Call call(keywords, {kRouteGroup, "on", "snap", kMachineGroup}, self.runtime());
  const Settings& settings = call.settings();
  return call.run([&, roadmap = planning(self, settings)](const Monitor& monitor) {
    settings.route.validate();
    const Positions ends(rows_of<Point>(queries), roadmap->map);
    const std::span placed(reinterpret_cast<const Query*>(ends.points().data()),
                           ends.points().size() / 2);
    return roadmap.shaped(roadmap.plan_all(placed, settings.build.snap_m, monitor), settings.route,
                          monitor);
  });
}

/// `queries` and the keywords are those that gave the routes.
nb::object fields_among(HeldRoadmap& self, const Routes& routes,
                        const ArrayOf<const double>& queries, const nb::dict& keywords,
                        std::int64_t index) {
  Route route = routes[index];
  if (route.status == RouteStatus::kDisconnected) {
    const double snap_m = Call(keywords, {"snap"}).settings().build.snap_m;
    UnknownSpace& unknown = self.unknown_space();
    const WithoutGil released;
    unknown.blame({&route, 1}, rows_of<Query>(queries).subspan(index, 1), snap_m, {});
  }
  return fields_of(std::move(route));
}

void measure(HeldRoadmap& self, const ArrayOf<const double>& points,
             const ArrayOf<const double>& targets, const nb::ndarray<float, nb::c_contig>& lengths,
             const nb::dict& keywords) {
  const Call call(keywords, {"on", "snap", kMachineGroup}, self.runtime());
  if (lengths.size() == 0) return;
  call.run([&, roadmap = planning(self, call.settings())](const Monitor& monitor) {
    roadmap.measure(Positions(rows_of<Point>(points), roadmap->map).points(),
                    Positions(rows_of<Point>(targets), roadmap->map).points(),
                    call.settings().build.snap_m, lengths.data(), monitor);
  });
}

nb::object tour(HeldRoadmap& self, const ArrayOf<const double>& points, const nb::dict& keywords) {
  const Call call(keywords, {kRouteGroup, "on", "snap", "closed-tour", "keep-order", kMachineGroup},
                  self.runtime());
  const Settings& settings = call.settings();
  Tour found = call.run([&, roadmap = planning(self, settings)](const Monitor& monitor) {
    return roadmap.tour(Positions(rows_of<Point>(points), roadmap->map).points(),
                        settings.build.tour_rule(), settings.build.snap_m, monitor, settings.route);
  });
  return fields_of(std::move(found.route)) +
         nb::make_tuple(array_of<std::int32_t>(std::move(found.order)));
}

/// The fields of each `prm.FleetRoute`.
nb::list schedule_fleet(HeldRoadmap& self, const ArrayOf<const double>& queries,
                        const nb::dict& keywords) {
  const Call call(keywords, {"speed", "snap", kMachineGroup}, self.runtime());
  const Settings& settings = call.settings();
  std::vector<Query> tasks;
  UnknownSpace& unknown = self.unknown_space();
  std::vector<Route> routes =
      call.run([&, roadmap = planning(self, settings)](const Monitor& monitor) {
        const Positions ends(rows_of<Point>(queries), roadmap->map);
        for (std::size_t k = 0; k < ends.points().size(); k += 2)
          tasks.push_back({ends.points()[k], ends.points()[k + 1]});
        std::vector<Route> found =
            roadmap.fleet(tasks, settings.route.speed_m_s, settings.build.snap_m, monitor);
        unknown.blame(found, tasks, settings.build.snap_m, monitor);
        return found;
      });
  nb::list all;
  for (std::size_t k = 0; k < routes.size(); ++k) {
    const Point start = routes[k].points.empty() ? tasks[k].start : routes[k].points.front();
    const nb::object after = array_of<std::int32_t>(std::move(routes[k].after));
    all.append(fields_of(std::move(routes[k])) +
               nb::make_tuple(after, nb::make_tuple(start.x, start.y, start.z)));
  }
  return all;
}

void prepare(HeldRoadmap& self, const nb::dict& keywords) {
  const Call call(keywords, {"on"}, self.runtime());
  call.run([roadmap = planning(self, call.settings())](const Monitor& monitor) {
    roadmap.prepare(monitor);
  });
}

bool is_free(HeldRoadmap& self, const ArrayOf<const double>& points) {
  return Call({}, {}).run([&, roadmap = self.on(self.runtime())](const Monitor& monitor) {
    return is_still_free(rows_of<Point>(points), roadmap, monitor);
  });
}

nb::object verify_path(HeldRoadmap& self, const ArrayOf<const double>& points) {
  const PathCheck check =
      Call({}, {}).run([&, roadmap = self.on(self.runtime())](const Monitor& monitor) {
        return roadmap.check_path(Positions(rows_of<Point>(points), roadmap->map).points(),
                                  monitor);
      });
  const bool is_safe = check.fault == PathCheck::Fault::kNone;
  return nb::make_tuple(check.status(), check.clearance_m,
                        is_safe ? std::nullopt : std::optional(check.point));
}

}  // namespace

void bind_routes(nb::module_& module, nb::class_<HeldRoadmap>& roadmap) {
  nb::class_<Routes>(module, "Routes").def("lengths", [](nb::handle_t<Routes> self) {
    return view_of(nb::cast<const Routes&>(self).lengths_m(), self);
  });
  roadmap.def("plan", plan, nb::arg().none(), nb::arg().none(), nb::arg())
      .def("plan_many", plan_many)
      .def("fields_among", fields_among)
      .def("measure", measure)
      .def("tour", tour)
      .def("fleet", schedule_fleet)
      .def("prepare", prepare)
      .def("is_free", is_free)
      .def("verify_path", verify_path);
}

}  // namespace prm::python

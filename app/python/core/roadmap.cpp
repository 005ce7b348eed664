#include <fmt/core.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/variant.h>

#include "app/pipeline/build.hpp"
#include "app/pipeline/graph_files.hpp"
#include "app/pipeline/new_map.hpp"
#include "app/pipeline/update.hpp"
#include "app/python/core/bindings.hpp"
#include "io/export/export.hpp"
#include "io/files/output_file.hpp"
#include "io/maps/provenance.hpp"
#include "io/maps/read_map.hpp"
#include "io/render/render.hpp"
#include "io/text/boxes.hpp"
#include "io/text/units.hpp"
#include "io/zones/zones.hpp"
#include "kernels/roadmap/node_places.hpp"
#include "kernels/update/map_change.hpp"
#include "kernels/vehicle/path_check.hpp"

namespace prm::python {
namespace {

std::unique_ptr<HeldRoadmap> held(Roadmap roadmap) {
  return std::make_unique<HeldRoadmap>(std::move(roadmap));
}

NodeList node_list_of(const ArrayOf<const double>& positions, const Map& map) {
  const Positions placed(rows_of<Point>(positions), map);
  const std::span<const Point> points = placed.points();
  return {{points.begin(), points.end()},
          [](std::size_t row) { return fmt::format("nodes_from[{}]", row); }};
}

nb::object build(const HeldMap& map, const fs::path& map_name,
                 const std::optional<ArrayOf<const double>>& nodes,
                 const std::optional<fs::path>& nodes_file, bool verify, const nb::dict& keywords) {
  const Call call(keywords, {kRobotGroup, kRoadmapGroup, "clearance", kMachineGroup});
  const Settings& settings = call.settings();
  BuildResult result = call.run([&, context = call.context()](const Monitor& monitor) {
    BuildJob job{.map = map.map,
                 .settings = settings.build,
                 .verify = verify,
                 .map_name = map_name,
                 .provenance = map.provenance};
    if (nodes) job.nodes = node_list_of(*nodes, job.map);
    if (nodes_file || !settings.keep_out.empty() || has_graph_files(settings)) {
      const FileTurn turn(monitor);
      job.zones = add_zones(job.map, settings.keep_out, context.threads(), monitor,
                            settings.runtime.memory_limit);
      add_graph_files(job, settings, context.threads(), monitor);
      if (nodes_file) job.nodes = read_nodes(*nodes_file, job.map, monitor);
      for (const std::string& zones : settings.keep_out) job.provenance.add_source(zones);
      if (nodes_file) job.provenance.add_source(*nodes_file);
    }
    return build_roadmap(context, std::move(job), monitor);
  });
  return nb::make_tuple(held(std::move(result.roadmap)), result.backend);
}

std::unique_ptr<HeldRoadmap> load(const fs::path& file, const nb::dict& keywords) {
  const Call call(keywords, {kMachineGroup, "preset"});
  return held(call.run_with_files([&, context = call.context()](const Monitor& monitor) {
    return Roadmap::load(context, RoadmapReader(file), Roadmap::KeepMatrices::kYes, monitor);
  }));
}

void check_target(const Roadmap& roadmap, const fs::path& output) {
  check_output(output);
  refuse_to_replace_source(roadmap.data(), output);
}

void save(HeldRoadmap& self, const fs::path& output, const nb::dict& keywords) {
  Call(keywords, {}).run_with_files([&, roadmap = self.on(self.runtime())](const Monitor& monitor) {
    check_target(roadmap, output);
    roadmap.save(output, monitor);
  });
}

void export_file(const fs::path& file, const fs::path& output, const nb::dict& keywords) {
  const Call call(keywords, {kExportGroup, "speed"});
  call.run_with_files([&](const Monitor& monitor) {
    export_roadmap(file, output, call.settings().exporting, monitor);
  });
}

/// `times` and `starts` have an entry for each line if those are a fleet's, and otherwise none.
void draw(HeldRoadmap& self, const fs::path& output,
          const std::vector<ArrayOf<const double>>& lines,
          const std::vector<std::vector<double>>& times, const ArrayOf<const double>& starts,
          int size, std::optional<std::int32_t> layer, const nb::dict& keywords) {
  std::vector<Route> routes;
  for (const auto& line : lines) {
    Route& route = routes.emplace_back();
    for (const Point place : rows_of<Point>(line)) {
      const Point point = self.data().map.position_of(place);
      if (self.data().map.has_poses) route.headings_rad.push_back(place.z);
      if (!route.points.empty()) route.length_m += distance(route.points.back(), point);
      route.points.push_back(point);
    }
  }
  std::vector<FleetMember> robots;
  for (std::size_t k = 0; k < times.size(); ++k) {
    routes[k].times_s = times[k];
    robots.push_back({"", rows_of<Point>(starts)[k]});
  }
  Call(keywords, {}).run_with_files([&, roadmap = self.on(self.runtime())](const Monitor& monitor) {
    check_picture(output, {size, layer});
    check_target(roadmap, output);
    render_fleet(roadmap.data(), robots, routes, output, {size, layer}, roadmap.context().threads(),
                 monitor);
  });
}

/// The keywords to add for a new map, which is in this file or else an array.
nb::dict inherited_keywords(const HeldRoadmap& self, const std::optional<fs::path>& file,
                            const nb::dict& given) {
  const Call call(given, {kMapGroup});
  const std::vector<OptionValue> options = call.run_with_files([&](const Monitor& monitor) {
    return inherited_options(self.data().settings, file ? map_kind_of(*file) : Provenance::kArray,
                             call.settings().map, monitor);
  });
  nb::dict keywords;
  for (const OptionValue& option : options) {
    keywords[keyword_of(option.key).c_str()] = nb::bytes(option.text.data(), option.text.size());
  }
  return keywords;
}

nb::object update(
    HeldRoadmap& self, const HeldMap* map,
    const std::vector<std::pair<const HeldMap*, std::array<std::int32_t, 3>>>& patches,
    const ArrayOf<const double>& restore, const ArrayOf<const double>& free,
    const ArrayOf<const double>& block, const nb::dict& keywords) {
  const Call call(keywords, {kMachineGroup}, self.runtime());
  Update made = call.run([&, roadmap = self.on(call.settings().runtime)](const Monitor& monitor) {
    MapChange change;
    if (map != nullptr)
      set_new_map(change, roadmap->settings, std::make_shared<Map>(map->map), map->provenance);
    for (const auto& [cells, first] : patches) {
      change.patches.push_back({cells->map, {first[0], first[1], first[2]}});
    }
    using Corners = std::array<Point, 2>;
    for (const auto& [a, b] : rows_of<Corners>(restore)) change.restore.push_back({a, b});
    for (const auto& [a, b] : rows_of<Corners>(free)) change.free.push_back({a, b});
    for (const auto& [a, b] : rows_of<Corners>(block)) change.block.push_back({a, b});
    place_boxes(change, roadmap->map);
    return roadmap.update(change, monitor);
  });
  const auto indices = [](auto& list) { return array_of<std::int32_t>(std::move(list)); };
  return nb::make_tuple(held(std::move(made.roadmap)), indices(made.closed_nodes),
                        indices(made.opened_nodes), indices(made.closed_edges),
                        indices(made.opened_edges), indices(made.cut_off_waypoints));
}

/// Fills whole rows of the one matrix that has this type.
template <class Value, Value* RowBlock::* kMatrix>
void fill(HeldRoadmap& self, std::int32_t first_row, const ArrayOf<Value>& rows) {
  constexpr std::int32_t kRowsAtOnce = 512;
  const auto count = static_cast<std::int32_t>(rows.shape(0));
  const auto columns = static_cast<std::int32_t>(rows.shape(1));
  Call({}, {}).run([&, roadmap = self.on(self.runtime())](const Monitor& monitor) {
    for (std::int32_t done = 0; done < count; done += kRowsAtOnce) {
      monitor.progress("matrix", static_cast<double>(done) / count);
      RowBlock block{first_row + done, std::min(kRowsAtOnce, count - done), columns};
      block.*kMatrix = rows.data() + std::int64_t{done} * columns;
      roadmap.fill(block);
    }
  });
}

void fill_matrices_on_gpu(HeldRoadmap& self, const GpuMatrix& distances,
                          const GpuMatrix& collisions) {
  const auto count = static_cast<std::int32_t>(distances.rows);
  Call({}, {}).run([&, roadmap = self.on(self.runtime())](const Monitor& /*monitor*/) {
    roadmap.fill({0, count, count, static_cast<std::uint8_t*>(collisions.memory.get()),
                  static_cast<float*>(distances.memory.get())});
  });
}

HeldMap map_of(const HeldRoadmap& self) {
  HeldMap copy{self.data().map, {.sources = Provenance::of(self.data().settings).sources}};
  copy.map.has_poses = false;
  copy.map.keep_out.reset();
  copy.map.fixed_keep_out.reset();
  copy.map.zones.clear();
  copy.map.speed_zones.clear();
  return copy;
}

nb::object node_ids_of(const HeldRoadmap& self) {
  std::vector<std::int64_t> ids(self.data().nodes.size());
  for (std::int32_t node = 0; node < std::ssize(ids); ++node)
    ids[node] = id_of_node(node, self.data());
  return array_of<std::int64_t>(std::move(ids));
}

nb::object costs_of(const HeldRoadmap& self) {
  const Graph& graph = self.data().graph;
  std::vector<double> costs(graph.indices.size());
  for (std::int64_t entry = 0; entry < std::ssize(costs); ++entry) costs[entry] = graph.cost(entry);
  return array_of<double>(std::move(costs));
}

nb::object summary_of(const HeldRoadmap& self) {
  const RoadmapData& data = self.data();
  return nb::make_tuple(data.nodes.size(), data.edge_count, data.component_count,
                        data.contents.matrices, data.contents.graph);
}

nb::object graph_of(nb::handle_t<HeldRoadmap> self) {
  const Graph& graph = nb::cast<const HeldRoadmap&>(self).data().graph;
  return nb::make_tuple(view_of(graph.lengths_m, self), view_of(graph.indices, self),
                        view_of(graph.indptr, self));
}

nb::object waypoint_routes_of(nb::handle_t<HeldRoadmap> self) {
  const WaypointRoutes& routes = nb::cast<const HeldRoadmap&>(self).data().routes;
  return nb::make_tuple(view_of(routes.nodes, self), view_of(routes.lengths_m, self),
                        view_of(routes.tour, self), routes.closed_tour, routes.tour_length_m);
}

}  // namespace

nb::class_<HeldRoadmap> bind_roadmap(nb::module_& module) {
  const auto any = nb::arg().none();
  const auto given = nb::arg();
  module.def("build", build, given, given, any, any, given, given)
      .def("load", load)
      .def("export", export_file);
  return nb::class_<HeldRoadmap>(module, "Roadmap")
      .def("save", save)
      .def("render", draw, given, given, given, given, given, any, given)
      .def("inherited_keywords", inherited_keywords, any, given)
      .def("update", update, any, given, given, given, given, given)
      .def("fill", fill<float, &RowBlock::distances>, given, nb::arg().noconvert())
      .def("fill", fill<std::uint8_t, &RowBlock::collisions>, given, nb::arg().noconvert())
      .def("fill", fill<std::uint32_t, &RowBlock::steps>, given, nb::arg().noconvert())
      .def("fill_on_gpu", fill_matrices_on_gpu)
      .def("map", map_of)
      .def("positions",
           [](const HeldRoadmap& self) { return array_of<double>(positions_of(self.data())); })
      .def("node_ids", node_ids_of)
      .def("costs", costs_of)
      .def("summary", summary_of)
      .def("geometry", [](const HeldRoadmap& self) { return geometry_of(self.data().map); })
      .def("graph", graph_of)
      .def("waypoint_routes", waypoint_routes_of)
      .def("waypoint_route",
           [](const HeldRoadmap& self, std::int32_t from, std::int32_t to) {
             const Route route = self.data().routes.whole_route(from, to);
             return array_of<double>(places_along(route.points, route.headings_rad));
           })
      .def("yaws", [](const HeldRoadmap& self) { return array_of<double>(self.data().yaws_rad); })
      .def("settings", [](const HeldRoadmap& self) { return self.data().settings; })
      .def("cells",
           [](const HeldRoadmap& self) { return array_of<std::int32_t>(self.data().nodes); })
      .def("disabled",
           [](const HeldRoadmap& self) { return array_of<std::uint8_t>(self.data().disabled); });
}

}  // namespace prm::python

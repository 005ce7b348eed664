#include <fmt/core.h>
#include <nanobind/stl/array.h>

#include <ranges>

#include "app/python/core/bindings.hpp"
#include "io/earth/georeference.hpp"
#include "io/earth/projection.hpp"
#include "io/files/about_file.hpp"
#include "io/files/output_file.hpp"
#include "io/maps/npy.hpp"
#include "io/maps/waypoint_file.hpp"
#include "io/maps/write_map.hpp"
#include "io/render/render.hpp"
#include "io/text/points.hpp"
#include "io/zones/zones.hpp"
#include "kernels/backend/gpu_arrays.hpp"

namespace prm::python {
namespace {

HeldMap read_array(const NumpyArray& array, double yaw, const nb::dict& keywords) {
  const Call call(keywords, {kMapGroup, kMachineGroup, "preset"});
  const Settings& settings = call.settings();
  return call.run([&, context = call.context()](const Monitor& monitor) {
    const MapReading reading{settings.map, context.threads(), monitor,
                             settings.runtime.memory_limit};
    return HeldMap{map_from_numpy(array, yaw, reading),
                   {Provenance::kArray, settings.map.as_flags()}};
  });
}

HeldMap map_of_array(const ArrayOf<const std::uint8_t>& bytes, std::string descr,
                     std::vector<std::uint64_t> shape, bool fortran_order, bool is_tensor,
                     double yaw, const nb::dict& keywords) {
  return read_array({reinterpret_cast<const std::byte*>(bytes.data()), std::move(descr),
                     std::move(shape), fortran_order, is_tensor},
                    yaw, keywords);
}

/// As a .npy file names it.
std::string descr_of(nb::dlpack::dtype type) {
  using enum nb::dlpack::dtype_code;
  for (const auto& [code, letter] : {std::pair{Int, 'i'}, {UInt, 'u'}, {Float, 'f'}, {Bool, 'b'}}) {
    if (type.code == static_cast<std::uint8_t>(code) && type.lanes == 1 && type.bits >= 8)
      return fmt::format("'<{}{}'", letter, type.bits / 8);
  }
  throw Error(Failure::kUsage,
              "cells must be booleans, integers, float16, float32 or float64; convert the tensor");
}

HeldMap map_of_gpu_array(const nb::ndarray<nb::ro>& cells, double yaw, const nb::dict& keywords) {
  NumpyArray array{.values = static_cast<const std::byte*>(cells.data()),
                   .descr = descr_of(cells.dtype()),
                   .shape = {cells.shape_ptr(), cells.shape_ptr() + cells.ndim()},
                   .is_tensor = true,
                   .strides = {cells.stride_ptr(), cells.stride_ptr() + cells.ndim()}};
  const auto is_dense = [&](auto axes) {
    std::int64_t stride = 1;
    return std::ranges::all_of(axes, [&](std::size_t axis) {
      return cells.shape(axis) == 1 ||
             cells.stride(axis) == std::exchange(stride, stride * cells.shape(axis));
    });
  };
  const auto axes = std::views::iota(std::size_t{0}, cells.ndim());
  array.fortran_order = is_dense(axes) && !is_dense(axes | std::views::reverse);
  array.classify = [](const StridedCells& values, FreeRange free) {
    if (!is_on_gpu(values.values))
      throw Error(Failure::kUsage, "cells says that it lies on a GPU, but CUDA finds it on none");
    ClassifiedCells read;
    with_cuda([&] { read = classify_on_gpu(values, free); });
    return read;
  };
  return read_array(array, yaw, keywords);
}

HeldMap load_map(const fs::path& file, const nb::dict& keywords) {
  const Call call(keywords, {kMapGroup, kMachineGroup, "preset"});
  const Settings& settings = call.settings();
  return call.run_with_files([&, context = call.context()](const Monitor& monitor) {
    LoadedMap loaded =
        read_map(file, settings.map, context.threads(), monitor, settings.runtime.memory_limit);
    return HeldMap{std::move(loaded.map), loaded.provenance};
  });
}

void save_map(const HeldMap& self, const fs::path& output) {
  Call({}, {}).run_with_files([&](const Monitor& monitor) {
    self.provenance.refuse_to_replace_source(output);
    OutputFile file(output);
    about_file(output,
               [&] { write_map(file.temporary(), self.map, monitor, self.provenance.sources); });
    file.commit(monitor);
  });
}

void draw_map(const HeldMap& self, const fs::path& output, int size,
              std::optional<std::int32_t> layer, const nb::dict& keywords) {
  const Call call(keywords, {kRobotGroup, "threads"});
  const Settings& settings = call.settings();
  call.run_with_files([&, context = call.context()](const Monitor& monitor) {
    check_picture(output, {size, layer});
    check_output(output);
    Provenance provenance = self.provenance;
    for (const std::string& zones : settings.keep_out) provenance.add_source(zones);
    provenance.refuse_to_replace_source(output);
    Map map = self.map;
    add_zones(map, settings.keep_out, context.threads(), monitor);
    render_map(map, settings.build.robot, output, {size, layer}, context.threads(), monitor);
  });
}

HeldMap with_waypoints(HeldMap self, const ArrayOf<const double>& points,
                       const std::vector<std::string>& names) {
  check_waypoint_count(names.size());
  self.map.waypoints.clear();
  const Positions given(rows_of<Point>(points), self.map);
  for (const Point point : given.points()) {
    self.map.waypoints.push_back(self.map.waypoint_at(point, names.at(self.map.waypoints.size())));
  }
  return self;
}

HeldMap with_waypoints_from(HeldMap self, const fs::path& file) {
  self.map.waypoints = Call({}, {}).run_with_files([&](const Monitor& monitor) {
    self.provenance.add_source(file);
    return read_waypoint_file(file, self.map, monitor);
  });
  return self;
}

HeldMap without_own_waypoints(HeldMap self) {
  Call({}, {}).run([&](const Monitor& monitor) { leave_out_own_waypoints(self.map, monitor); });
  return self;
}

nb::object waypoints_of(const HeldMap& self) {
  std::vector<Point> points;
  nb::list names;
  for (const Waypoint& waypoint : self.map.waypoints) {
    points.push_back(waypoint.position);
    names.append(to_str(waypoint.name));
  }
  return nb::make_tuple(array_of<double>(std::move(points)), names);
}

nb::object georeference_of(const HeldMap& self) {
  const auto& [crs, at] = self.map.georeference;
  return nb::make_tuple(
      crs ? nb::cast(crs_text(*crs)) : nb::none(),
      at ? nb::object(nb::make_tuple(at->lat_deg, at->lon_deg, at->alt_m)) : nb::none());
}

nb::object to_degrees(const HeldMap& self, const ArrayOf<const double>& points) {
  if (!self.map.georeference) throw Error(Failure::kInput, std::string(kPlaceTheMap));
  std::vector<Place> places;
  for (const Point point : rows_of<Point>(points))
    places.push_back(to_place(point, self.map.georeference));
  return array_of<double>(std::move(places));
}

nb::object from_degrees(const HeldMap& self, const ArrayOf<const double>& places) {
  std::vector<Point> points;
  for (const auto [lat, lon, alt] : rows_of<Place>(places))
    points.push_back(*GivenPoint{lon, lat, alt, Unit::kDegrees}.on(self.map));
  return array_of<double>(std::move(points));
}

void fill_cells(const HeldMap& self, const ArrayOf<std::int8_t>& cells) {
  Call({}, {}).run([&map = self.map, next = cells.data()](const Monitor& monitor) {
    const Extent extent = map.extent();
    for (std::int64_t first = 0; first < extent.cells(); first += extent.nx) {
      monitor.check();
      for (Cell cell = extent.cell(first); cell.x < extent.nx; ++cell.x) {
        next[first + cell.x] = map.occupied.test(cell) ? 1 : map.unknown.test(cell) ? -1 : 0;
      }
    }
  });
}

}  // namespace

nb::object geometry_of(const Map& map) {
  const auto xyz = [](Point point) { return nb::make_tuple(point.x, point.y, point.z); };
  const auto [nx, ny, nz] = map.extent();
  return nb::make_tuple(nb::make_tuple(nx, ny, nz), xyz(map.geometry.resolution()),
                        xyz(map.geometry.origin()), map.geometry.yaw(), map.geometry.centre({}).z,
                        map.has_poses);
}

void bind_map(nb::module_& module) {
  nb::class_<HeldMap>(module, "Map")
      .def_static("of_array", map_of_array)
      .def_static("of_gpu_array", map_of_gpu_array)
      .def_static("load", load_map)
      .def("save", save_map)
      .def("render", draw_map, nb::arg(), nb::arg(), nb::arg().none(), nb::arg())
      .def("with_waypoints", with_waypoints)
      .def("with_waypoints_from", with_waypoints_from)
      .def("without_own_waypoints", without_own_waypoints)
      .def("with_poses",
           [](HeldMap self) {
             self.map.has_poses = true;
             return self;
           })
      .def("waypoints", waypoints_of)
      .def("georeference", georeference_of)
      .def("to_degrees", to_degrees)
      .def("from_degrees", from_degrees)
      .def("fill_cells", fill_cells)
      .def("geometry", [](const HeldMap& self) { return geometry_of(self.map); })
      // What `save` leaves out, for pickles.
      .def("provenance",
           [](const HeldMap& self) {
             const auto& [kind, options, sources] = self.provenance;
             return nb::make_tuple(self.map.layout.axes, self.map.layout.reversed, kind,
                                   nb::bytes(options.data(), options.size()), sources);
           })
      .def("set_provenance",
           [](HeldMap& self, std::array<int, 3> axes, std::array<bool, 3> reversed,
              const std::string& kind, const nb::bytes& options, const std::string& sources) {
             self.map.layout = {axes, reversed};
             self.provenance = {kind, {options.c_str(), options.size()}, sources};
           });
}

}  // namespace prm::python

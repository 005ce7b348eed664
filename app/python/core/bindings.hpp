#pragma once

#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "app/python/core/call.hpp"
#include "io/maps/provenance.hpp"

/// The module `prm._core`, which `_core.pyi` describes. The package around it has checked the
/// shapes of all arrays.
namespace prm::python {

namespace fs = std::filesystem;

struct HeldMap {
  Map map;
  Provenance provenance;
};

/// Row-major, in the GPU's memory.
struct GpuMatrix {
  std::shared_ptr<void> memory;
  std::size_t rows = 0;
  std::size_t columns = 0;
  nb::dlpack::dtype type;
};

/// The fields of `prm._arguments.Grid`.
nb::object geometry_of(const Map& map);

void bind_gpu(nb::module_& module);
void bind_map(nb::module_& module);
nb::class_<HeldRoadmap> bind_roadmap(nb::module_& module);
void bind_routes(nb::module_& module, nb::class_<HeldRoadmap>& roadmap);

template <class T>
using ArrayOf = nb::ndarray<T, nb::c_contig, nb::device::cpu>;

/// The rows of an array of float64, as points or queries.
template <class Row>
std::span<const Row> rows_of(const ArrayOf<const double>& array) {
  return {reinterpret_cast<const Row*>(array.data()), array.nbytes() / sizeof(Row)};
}

/// An array on values that live as long as their `owner`. Each is one `Number`, or a row of them.
template <class Number, class Value>
nb::object array_on(std::span<Value> values, nb::handle owner) {
  constexpr std::size_t kRowBytes = sizeof(Value);
  const std::array shape{values.size(), kRowBytes / sizeof(Number)};
  return nb::ndarray<nb::numpy, Number>(reinterpret_cast<Number*>(values.data()),
                                        shape[1] == 1 ? 1 : 2, shape.data(), owner)
      .cast(nb::rv_policy::reference);
}

/// The same, read-only.
template <class Values>
nb::object view_of(const Values& values, nb::handle owner) {
  using Number = const typename Values::value_type;
  return array_on<Number>(std::span<Number>(values), owner);
}

/// An array that takes the values over.
template <class Number, class Value>
nb::object array_of(std::vector<Value> values) {
  auto* kept = new std::vector<Value>(std::move(values));
  const auto destroy = [](void* p) noexcept { delete static_cast<std::vector<Value>*>(p); };
  return array_on<Number>(std::span(*kept), nb::capsule(kept, destroy));
}

}  // namespace prm::python

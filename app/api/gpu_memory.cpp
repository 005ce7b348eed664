#include "app/api/gpu_memory.hpp"

#include "io/maps/read_map.hpp"
#include "kernels/backend/gpu_arrays.hpp"

namespace prm::api {

bool await_if_on_gpu(const void* array) {
  if (!is_on_gpu(array)) return false;
  wait_for_gpu();
  return true;
}

Map map_of_cells(const std::int8_t* cells, Extent extent, const Geometry& geometry,
                 ThreadPool& threads) {
  if (!await_if_on_gpu(cells))
    return map_from_array(cells, ElementType::kInt8, extent, geometry, threads);
  const std::int64_t row = extent.nx;
  ClassifiedCells read =
      classify_on_gpu({cells, ElementType::kInt8, extent, {1, row, row * extent.ny}}, {});
  Map map{std::move(read.occupied), std::move(read.unknown), geometry};
  map.freeze();
  return map;
}

std::vector<Point> on_host(std::span<const Point> points) {
  if (!await_if_on_gpu(points.data())) return {points.begin(), points.end()};
  std::vector<Point> copy(points.size());
  copy_with_gpu(copy.data(), points.data(), points.size_bytes());
  return copy;
}

}  // namespace prm::api

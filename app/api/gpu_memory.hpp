#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/base/thread_pool.hpp"
#include "kernels/model/map.hpp"

/// A caller's arrays, wherever they lie.
namespace prm::api {

/// Whether the array lies on the GPU, in which case the caller's streams are now done with it.
bool await_if_on_gpu(const void* array);

/// As prm_map_create reads them.
Map map_of_cells(const std::int8_t* cells, Extent extent, const Geometry& geometry,
                 ThreadPool& threads);

std::vector<Point> on_host(std::span<const Point> points);

}  // namespace prm::api

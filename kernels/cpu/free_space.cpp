#include "kernels/cpu/free_space.hpp"

#include <utility>

#include "kernels/stages/inflate.hpp"

namespace prm {

BitGrid blocked_cells(const Map& map, const Passability& passability, ThreadPool& threads,
                      const Monitor& monitor) {
  BitGrid grid = obstacles(map, passability);
  if (passability.has_margin()) {
    CpuExecutor executor(threads, monitor);
    inflate(executor, grid.words().data(), grid.extent(),
            Margin::of(passability, map.geometry.resolution()));
  }
  return grid;
}

FreeSpace::FreeSpace(BitGrid blocked, ThreadPool& threads, const Monitor& monitor)
    : blocked_(std::move(blocked)) {
  CpuExecutor executor(threads, monitor);
  field_ = build_leap_field(executor, blocked_.view());
}

}  // namespace prm

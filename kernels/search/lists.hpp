#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/base/executor.hpp"
#include "kernels/model/cell.hpp"

// The types that hold the results of graph searches, for one query and for a batch.

namespace prm {

/// Many short lists in a few large buffers.
template <class Item>
struct Lists {
  /// Makes `count` lists, each of which must be set before it is read.
  explicit Lists(std::int64_t count) : views(count) {}

  HostBuffer<std::span<const Item>> views;
  std::vector<HostBuffer<Item>> stores;

  std::span<const Item> operator[](std::int64_t index) const { return views.data()[index]; }

  /// Calls `find(index)` for each list on all threads, and sets the list if the call returns a
  /// vector and not nullopt.
  template <class Find>
  void fill(ThreadPool& threads, const Monitor& monitor, const Find& find) {
    const std::int64_t count = views.size();
    const std::int64_t share = std::clamp<std::int64_t>(count / (64 * threads.size()), 1, 256);
    const std::size_t first_store = stores.size();
    stores.resize(first_store + divide_up(count, share));
    threads.for_each(divide_up(count, share), [&](std::int64_t task, int worker) {
      // Worker 0 is the thread that started the loop.
      if (worker == 0) monitor.progress("routes", static_cast<double>(task * share) / count);
      std::vector<std::pair<std::int64_t, std::remove_reference_t<decltype(*find(0))>>> found;
      std::int64_t items = 0;
      for (std::int64_t i = task * share; i < std::min(count, (task + 1) * share); ++i) {
        monitor.check();
        if (auto list = find(i))
          items += std::ssize(found.emplace_back(i, *std::move(list)).second);
      }
      Item* next = (stores[first_store + task] = HostBuffer<Item>(items)).data();
      for (const auto& [i, list] : found) {
        views.data()[i] = {next, list.size()};
        next = std::ranges::copy(list, next).out;
      }
    });
  }
};

/// A Cell with 16-bit coordinates, which takes half the memory.
struct PackedCell {
  std::uint16_t x;
  std::uint16_t y;
  std::uint16_t z;

  PackedCell() = default;
  PRM_HD PackedCell(Cell c) : x(c.x), y(c.y), z(c.z) {}
  PRM_HD operator Cell() const { return {x, y, z}; }
};

/// The vertices that a way through a graph passes, in order. Empty where there is none.
using Way = std::vector<std::int32_t>;
using Ways = Lists<std::int32_t>;
/// The cells at which ways start, turn and end.
using Paths = Lists<PackedCell>;

}  // namespace prm

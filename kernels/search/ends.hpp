#pragma once

#include <span>

#include "kernels/search/weights.hpp"

namespace prm {

/// The start or goal of a query on a graph. It has an edge to each vertex that it sees or, if
/// `is_listed`, only the edges in `edges`.
struct GraphEnd {
  GridPoint point;
  bool is_listed = false;
  std::span<const Edge> edges;

  PRM_HD bool joins_nothing() const { return is_listed && edges.empty(); }
};

/// Many ends, in arrays that a GPU can take. If `offsets` is empty, all ends are cell centres, and
/// if `lists` is empty, none has listed edges.
struct GraphEnds {
  struct List {
    std::int32_t first = 0;  ///< An index into `edges`; negative for an end that has no list.
    std::int32_t size = 0;
  };

  std::span<const Cell> cells;
  std::span<const Vec> offsets;
  std::span<const List> lists;
  std::span<const Edge> edges;

  PRM_HD std::int64_t size() const { return static_cast<std::int64_t>(cells.size()); }
  PRM_HD GraphEnd operator[](std::int64_t i) const {
    GraphEnd end{{cells[i], offsets.empty() ? Vec{} : offsets[i]}};
    end.is_listed = !lists.empty() && lists[i].first >= 0;
    if (end.is_listed) end.edges = edges.subspan(lists[i].first, lists[i].size);
    return end;
  }
  GraphEnds part(std::int64_t first, std::int64_t count) const {
    const auto of = [=](auto all) { return all.empty() ? all : all.subspan(first, count); };
    return {of(cells), of(offsets), of(lists), edges};
  }
};

}  // namespace prm

#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/collision/box_distance.hpp"
#include "kernels/model/bit_grid.hpp"
#include "kernels/model/cell_box.hpp"

namespace prm {

/// The blocked cells of a grid as solid boxes that do not overlap, under a hierarchy of tight
/// bounding boxes. Its size follows the obstacles' detail, not the map's volume.
class BoxTree {
 public:
  /// How a changed grid is cut into boxes: along the earlier planes, which is quicker, or just as a
  /// new tree would cut it.
  enum class Cuts { kKept, kAsNew };

  explicit BoxTree(BitGrid blocked, const Monitor& monitor = {});
  /// Makes the tree of a grid that differs from `earlier`'s only in the `changed` boxes, and reuses
  /// the subtrees that they do not reach.
  BoxTree(BitGrid blocked, const BoxTree& earlier, std::span<const CellBox> changed, Cuts cuts,
          const Monitor& monitor);

  const BitGrid& blocked() const { return blocked_; }
  std::size_t bytes() const {
    return blocked_.words().size_bytes() + nodes_.capacity() * sizeof(Node);
  }

  /// Returns whether `found(box)` is true for any solid box for which `near(box)` holds, and stops
  /// at the first. `near` prunes the tree, so if it holds for a box it must hold for any box around
  /// that.
  template <class Near, class Found>
  bool any(Near near, Found found) const {
    return first(near, found) < nodes_.size();
  }
  /// Works as `any` above, but is faster in a series of similar searches. It first tries the box
  /// with the index `hint`, which may be any number, and stores there the index of the box that it
  /// finds. So `found` may be asked twice about one box.
  template <class Near, class Found>
  bool any(Near near, Found found, std::size_t& hint) const {
    if (hint < nodes_.size() && nodes_[hint].end == hint + 1 && near(nodes_[hint].box) &&
        found(nodes_[hint].box))
      return true;
    const std::size_t box = first(near, found);
    if (box < nodes_.size()) hint = box;
    return box < nodes_.size();
  }

  /// Calls `visit(bounds)` for every solid box, in cells.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (nodes_[i].end == i + 1) visit(nodes_[i].box.bounds({1, 1, 1}));
    }
  }

  /// Branch and bound. Calls `visit(box)` for the solid boxes whose `bound(box)` is below `limit`,
  /// the promising ones first; `visit` may lower the limit. A box around another must not have a
  /// higher bound.
  template <class Bound, class Visit>
  void search(const double& limit, Bound bound, Visit visit) const {
    if (!nodes_.empty() && bound(nodes_[0].box) < limit) descend(0, limit, bound, visit);
  }

 private:
  /// Nodes are stored in depth-first order, and `end` is the index after a node's subtree. So the
  /// first child follows its parent, and the second child is at the first child's `end`.
  struct Node {
    CellRange box;
    std::uint32_t end;
  };
  class Builder;

  /// Returns the index of the first solid box that passes both tests, or the number of nodes.
  template <class Near, class Found>
  std::size_t first(Near& near, Found& found) const {
    for (std::size_t i = 0; i < nodes_.size();) {
      const Node& node = nodes_[i];
      if (!near(node.box)) {
        i = node.end;
      } else if (node.end == ++i && found(node.box)) {
        return i - 1;
      }
    }
    return nodes_.size();
  }

  template <class Bound, class Visit>
  void descend(std::uint32_t parent, const double& limit, Bound& bound, Visit& visit) const {
    while (nodes_[parent].end != parent + 1) {
      std::uint32_t first = parent + 1;
      std::uint32_t second = nodes_[first].end;
      double low = bound(nodes_[first].box);
      double high = bound(nodes_[second].box);
      if (high < low) {
        std::swap(first, second);
        std::swap(low, high);
      }
      if (!(low < limit)) return;
      if (high < limit) {
        descend(first, limit, bound, visit);
        if (!(high < limit)) return;
        first = second;
      }
      parent = first;
    }
    visit(nodes_[parent].box);
  }

  BitGrid blocked_;
  std::vector<Node> nodes_;
  int repairs_ = 0;
};

}  // namespace prm

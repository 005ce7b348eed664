#include "kernels/collision/box_tree.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "kernels/base/bits.hpp"
#include "kernels/base/wide.hpp"

namespace prm {

/// Cuts a box in two until each part, shrunk to its blocked cells, is solid. It prefers planes in
/// which many of the obstacles' faces lie, so that walls and floors stay whole (after Berger and
/// Rigoutsos, "An Algorithm for Point Clustering and Grid Generation", 1991).
class BoxTree::Builder {
 public:
  Builder(BitGridView grid, std::vector<Node>& nodes, const Monitor& monitor)
      : grid_(grid), nodes_(nodes), monitor_(monitor) {
    faces_[0].resize(grid.extent.nx + 1);
    faces_[1].resize(grid.extent.ny + 1);
    faces_[2].resize(grid.extent.nz + 1);
  }

  void add(const CellRange& room) {
    add(room, [&](const CellRange& box, int axis, int plane) {
      for (const CellRange& part : halves(box, axis, plane)) add(part);
    });
  }

  /// Gives the very nodes of `add(room)`, but copies the subtrees that no changed box reaches, for
  /// as long as the cuts fall where they did. `earlier[node]` is the subtree that `add` made of
  /// `room` before the change.
  void add_again(const CellRange& room, std::span<const Node> earlier, std::uint32_t node,
                 std::span<const CellBox> changed) {
    if (copy_if_unchanged(room, earlier, node, changed)) return;
    if (earlier[node].end == node + 1) return add(room);
    add(room, [&](const CellRange& box, int axis, int plane) {
      const std::uint32_t second = earlier[node + 1].end;
      if (earlier[node + 1].box.last[axis] < plane && plane <= earlier[second].box.first[axis]) {
        const auto [lower, upper] = halves(room, axis, plane);
        add_again(lower, earlier, node + 1, changed);
        add_again(upper, earlier, second, changed);
      } else {
        for (const CellRange& part : halves(box, axis, plane)) add(part);
      }
    });
  }

  /// Works as `add_again`, but keeps the earlier cuts, so that it reads only the cells near a
  /// change.
  void repair(const CellRange& room, std::span<const Node> earlier, std::uint32_t node,
              std::span<const CellBox> changed) {
    if (copy_if_unchanged(room, earlier, node, changed)) return;
    if (earlier[node].end == node + 1) return add(room);

    const std::uint32_t second = earlier[node + 1].end;
    int axis = 0;
    while (earlier[node + 1].box.last[axis] >= earlier[second].box.first[axis]) ++axis;
    const auto [lower, upper] = halves(room, axis, earlier[second].box.first[axis]);
    const std::uint32_t index = nodes_.size();
    nodes_.push_back({});
    repair(lower, earlier, node + 1, changed);
    const std::size_t middle = nodes_.size();
    repair(upper, earlier, second, changed);
    if (middle == index + 1 || middle == nodes_.size()) {
      // One child is empty, so the other takes its parent's place.
      nodes_.erase(nodes_.begin() + index);
      for (Node& moved : std::span(nodes_).subspan(index)) --moved.end;
      return;
    }
    CellBox both = nodes_[index + 1].box.cells();
    const CellBox other = nodes_[middle].box.cells();
    both.include(other.low);
    both.include(other.high);
    nodes_[index] = {CellRange::of(both), static_cast<std::uint32_t>(nodes_.size())};
  }

 private:
  /// The score of a cutting plane without faces, where one that is all faces scores 1 more. It
  /// keeps the tree balanced.
  static constexpr double kPlainCut = 0.1;

  static std::int64_t side(const CellRange& box, int axis) {
    return box.last[axis] - box.first[axis] + 1;
  }
  static std::int64_t volume(const CellRange& box) {
    return side(box, 0) * side(box, 1) * side(box, 2);
  }

  /// The part of the box below the plane, and the part from there on.
  static std::array<CellRange, 2> halves(const CellRange& box, int axis, int plane) {
    std::array parts{box, box};
    parts[0].last[axis] = plane - 1;
    parts[1].first[axis] = plane;
    return parts;
  }

  /// Adds the node of the blocked cells in a box. Unless they are solid, `add_parts(their box,
  /// axis, plane)` adds its children.
  template <class AddParts>
  void add(CellRange box, const AddParts& add_parts) {
    monitor_.check();
    const std::int64_t blocked = survey(box);
    if (blocked == 0) return;
    const std::size_t index = nodes_.size();
    nodes_.push_back({box, 0});
    if (blocked < volume(box)) {
      const auto [axis, plane] = best_cut(box);
      add_parts(box, axis, plane);
    }
    nodes_[index].end = nodes_.size();
  }

  bool copy_if_unchanged(const CellRange& room, std::span<const Node> earlier, std::uint32_t node,
                         std::span<const CellBox> changed) {
    const auto is_near = [&](const CellBox& box) { return overlap(box, room.cells()); };
    if (std::ranges::any_of(changed, is_near)) return false;
    const std::uint32_t index = nodes_.size();
    for (const Node& kept : earlier.subspan(node, earlier[node].end - node))
      nodes_.push_back({kept.box, kept.end - node + index});
    return true;
  }

  /// Shrinks the box to its blocked cells, counts the faces in each plane through it, and returns
  /// the number of those cells.
  PRM_WIDE std::int64_t survey(CellRange& box) {
    for (int axis = 0; axis < 3; ++axis) {
      std::fill_n(faces_[axis].begin() + box.first[axis], side(box, axis) + 1, 0);
    }
    const std::int64_t row_words = grid_.words_per_row();
    const std::int64_t layer_words = row_words * grid_.extent.ny;
    Cell low{box.last[0], box.last[1], box.last[2]};
    Cell high{};
    std::int64_t blocked = 0;
    for (int z = box.first[2]; z <= box.last[2]; ++z) {
      for (int y = box.first[1]; y <= box.last[1]; ++y) {
        const std::uint64_t* word = grid_.words + grid_.word_index({box.first[0], y, z});
        std::uint64_t carry = 0;
        for (int x = box.first[0] & ~63; x <= box.last[0]; x += 64, ++word) {
          const std::uint64_t inside = ~std::uint64_t{0} << std::max(box.first[0] - x, 0) &
                                       ~std::uint64_t{0} >> std::max(x + 63 - box.last[0], 0);
          const std::uint64_t bits = *word & inside;
          const auto count_faces = [&](std::int64_t& faces, std::uint64_t before) {
            if ((before & inside) != bits) faces += count_bits((before & inside) ^ bits);
          };
          if (y > box.first[1]) count_faces(faces_[1][y], word[-row_words]);
          if (z > box.first[2]) count_faces(faces_[2][z], word[-layer_words]);
          for_each_bit(bits ^ (bits << 1 | carry), [&](int end) { ++faces_[0][x + end]; });
          carry = bits >> 63;
          if (bits == 0) continue;
          blocked += count_bits(bits);
          low = {std::min(low.x, x + lowest_bit(bits)), std::min(low.y, y), std::min(low.z, z)};
          high = {std::max(high.x, x + 63 - std::countl_zero(bits)), std::max(high.y, y), z};
        }
      }
    }
    box = CellRange::of({low, high});
    return blocked;
  }

  /// Returns the axis to cut, and the first cell of the upper part.
  std::pair<int, int> best_cut(const CellRange& box) const {
    std::pair<int, int> best;
    double best_worth = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double per_face = static_cast<double>(side(box, axis)) / volume(box);
      for (int plane = box.first[axis] + 1; plane <= box.last[axis]; ++plane) {
        const int thinner = std::min(plane - box.first[axis], box.last[axis] + 1 - plane);
        const double worth = (faces_[axis][plane] * per_face + kPlainCut) * thinner;
        if (worth > best_worth) {
          best_worth = worth;
          best = {axis, plane};
        }
      }
    }
    return best;
  }

  BitGridView grid_;
  std::vector<Node>& nodes_;
  const Monitor& monitor_;
  std::array<std::vector<std::int64_t>, 3> faces_;
};

BoxTree::BoxTree(BitGrid blocked, const Monitor& monitor) : blocked_(std::move(blocked)) {
  Builder(blocked_.view(), nodes_, monitor).add(CellRange::of(all_of(blocked_.extent())));
}

BoxTree::BoxTree(BitGrid blocked, const BoxTree& earlier, std::span<const CellBox> changed,
                 Cuts cuts, const Monitor& monitor)
    : blocked_(std::move(blocked)) {
  // Repairs keep the old cuts, which slowly unbalances the tree.
  constexpr int kMostRepairs = 250;
  const CellRange all = CellRange::of(all_of(blocked_.extent()));
  Builder builder(blocked_.view(), nodes_, monitor);
  nodes_.reserve(earlier.nodes_.size() + earlier.nodes_.size() / 16);
  if (earlier.nodes_.empty() || earlier.repairs_ >= (cuts == Cuts::kKept ? kMostRepairs : 1)) {
    builder.add(all);
  } else if (cuts == Cuts::kAsNew) {
    builder.add_again(all, earlier.nodes_, 0, changed);
  } else {
    repairs_ = earlier.repairs_ + 1;
    builder.repair(all, earlier.nodes_, 0, changed);
  }
}

}  // namespace prm

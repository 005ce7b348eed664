#include <fmt/core.h>
#include <octomap/ColorOcTree.h>
#include <octomap/OcTree.h>

#include <bit>
#include <cmath>
#include <sstream>

#include "io/maps/arrays/values.hpp"
#include "io/maps/formats.hpp"
#include "io/text/fields.hpp"
#include "io/text/text_file.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

constexpr std::string_view kOctomapSignature = "# Octomap OcTree ";
constexpr int kTreeDepth = 16;
/// The key of the cell whose low corner is the world's origin.
constexpr int kCentreKey = 1 << (kTreeDepth - 1);
/// A node of the library's tree, and its share of its parent's list of children.
constexpr double kBytesPerNode = 48;

struct Header {
  bool binary = false;  ///< .bt: two bits a node. Otherwise .ot: log-odds for each.
  bool coloured = false;
  std::int64_t nodes = -1;
  double resolution = NAN;
  std::size_t bytes = 0;
};

Header parse_header(std::string_view file) {
  Header header;
  Lines lines(file);
  header.binary = lines.next()->substr(kOctomapSignature.size()).starts_with("binary");
  while (const auto line = lines.next_filled()) {
    const auto words = split_words(*line);
    const std::string_view value = words.back();
    if (words[0] == "data") {
      header.bytes = file.size() - lines.rest().size();
      return header;
    }
    if (words[0] == "size") header.nodes = parse_integer(value).value_or(-1);
    if (words[0] == "res") header.resolution = parse_number(value).value_or(NAN);
    if (words[0] != "id" || header.binary) continue;
    header.coloured = value == "ColorOcTree";
    if (!header.coloured && value != "OcTree" && value != "OcTreeStamped" && value != "1") {
      throw Error(Failure::kInput,
                  fmt::format("it holds a tree of the type {}; save it as an OcTree "
                              "or ColorOcTree, or as a .bt file",
                              excerpt(value)));
    }
  }
  reject_damaged("it ends within its header");
}

/// OctoMap trusts its input: it reads on past the end, and follows a tree to any depth. So the
/// shape is checked first. Takes a node and all below it off `data`, and returns their number.
std::int64_t take_subtree(std::string_view& data, const Header& header, int depth) {
  const std::size_t size = header.binary ? 2 : header.coloured ? 8 : 5;
  if (data.size() < size) reject_damaged("its tree ends too soon");
  unsigned children = static_cast<std::uint8_t>(data[size - 1]);
  unsigned stored_children = children;
  if (header.binary) {
    // A child with one bit set is a leaf; one with both has a record of its own.
    const unsigned pairs = load<std::uint16_t>(data.data());
    children = (pairs | pairs >> 1) & 0x5555;
    stored_children = pairs & pairs >> 1 & 0x5555;
  }
  if (children != 0 && depth == kTreeDepth) reject_damaged("its tree is deeper than 16 levels");
  data.remove_prefix(size);
  std::int64_t nodes = 1 + std::popcount(children & ~stored_children);
  for (int child = std::popcount(stored_children); child > 0; --child) {
    nodes += take_subtree(data, header, depth + 1);
  }
  return nodes;
}

void set_cube(BitGrid& grid, Cell corner, std::int32_t side) {
  for (std::int32_t z = corner.z; z < corner.z + side; ++z) {
    for (std::int32_t y = corner.y; y < corner.y + side; ++y) {
      grid.set_run({corner.x, y, z}, corner.x + side);
    }
  }
}

void invert(BitGrid& grid) {
  const BitGridView view = grid.view();
  for (std::int32_t column = 0; std::uint64_t& word : grid.words()) {
    word = ~word & view.cells_in_word(column);
    if (++column == view.words_per_row()) column = 0;
  }
}

template <class Tree>
Map rasterise(const Header& header, std::istream& data, const MapRequest& request) {
  Tree tree(1);
  if (header.binary) {
    tree.readBinaryData(data);
  } else {
    tree.readData(data);
  }
  const auto for_each_leaf = [&](const auto& visit) {
    for (auto leaf = tree.begin_leafs(), end = tree.end_leafs(); leaf != end; ++leaf) {
      request.monitor.check();
      const octomap::OcTreeKey key = leaf.getIndexKey();
      visit(Cell{key[0], key[1], key[2]}, 1 << (kTreeDepth - leaf.getDepth()),
            tree.isNodeOccupied(*leaf));
    }
  };

  Cell low{2 * kCentreKey, 2 * kCentreKey, 2 * kCentreKey};
  Cell high;
  for_each_leaf([&](Cell corner, std::int32_t side, bool) {
    for (const auto axis : {&Cell::x, &Cell::y, &Cell::z}) {
      low.*axis = std::min(low.*axis, corner.*axis);
      high.*axis = std::max(high.*axis, corner.*axis + side);
    }
  });
  const Extent extent = limits::checked_extent(high.x - low.x, high.y - low.y, high.z - low.z);
  request.reserve(extent);

  const auto metres = [&](std::int32_t key) { return (key - kCentreKey) * header.resolution; };

  Map map{.geometry =
              place({{header.resolution}, {metres(low.x), metres(low.y), metres(low.z)}}, request)};
  map.occupied = BitGrid(extent);
  BitGrid known(extent);
  for_each_leaf([&](Cell corner, std::int32_t side, bool occupied) {
    set_cube(known, corner - low, side);
    if (occupied) set_cube(map.occupied, corner - low, side);
  });
  invert(known);
  map.unknown = std::move(known);
  return map;
}

}  // namespace

bool is_octomap(std::string_view head) {
  return head.starts_with(kOctomapSignature);
}

LoadedMap read_octomap(const MapRequest& request) {
  request.reserve(request.file.size());
  std::string bytes = request.file.bytes(0, request.file.size());
  Header header = parse_header(bytes);
  if (!(header.resolution > 0) && !request.overrides.resolution.empty())
    header.resolution = request.overrides.resolution[0];
  if (header.nodes == 0) throw Error(Failure::kInput, "its tree is empty; save one that has data");
  bytes.erase(0, header.bytes);
  std::string_view rest = bytes;
  if (const std::int64_t nodes = take_subtree(rest, header, 0); nodes != header.nodes) {
    reject_damaged(fmt::format("its tree has {} nodes, which is not what its header says", nodes));
  }

  request.reserve(kBytesPerNode * header.nodes);
  std::istringstream data(std::move(bytes));
  return {
      .map = header.coloured ? rasterise<octomap::ColorOcTree>(header, data, request)
                             : rasterise<octomap::OcTree>(header, data, request),
      .format = header.binary ? "OctoMap .bt" : "OctoMap .ot",
      .values = "a leaf is blocked from a probability of 0.5, else free; absent space is unknown"};
}

}  // namespace prm

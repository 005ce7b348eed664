// The grid and voxel formats of the Moving AI Lab's pathfinding benchmarks.

#include <fmt/core.h>

#include "io/maps/formats.hpp"
#include "io/text/fields.hpp"
#include "io/text/text_file.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

std::int64_t whole_number(std::string_view word, const Lines& lines) {
  const std::int64_t number = parse_integer(word).value_or(-1);
  if (number < 0) reject_line(lines.number(), excerpt(word) + " must be a whole number from 0");
  return number;
}

/// The header's lines come in any order, and end with "map".
Extent parse_grid_header(Lines& lines) {
  std::optional<std::int64_t> width;
  std::optional<std::int64_t> height;
  while (const auto line = lines.next_filled()) {
    const std::string lower = lower_case(*line);
    const auto words = split_words(lower);
    if (lower == "map" && width && height) return limits::checked_extent(*width, *height, 1);
    if (words.size() == 2 && (words[0] == "width" || words[0] == "height")) {
      (words[0] == "width" ? width : height) = whole_number(words[1], lines);
    } else if (words[0] != "type") {
      reject_line(lines.number(), fmt::format("{} is out of place; the header is 'type', 'height "
                                              "N', 'width N' and then 'map'",
                                              excerpt(*line)));
    }
  }
  reject_damaged("it ends within its header");
}

BitGrid parse_grid(Lines& lines, const MapRequest& request) {
  const Extent extent = parse_grid_header(lines);
  if (std::ssize(lines.rest()) < extent.cells()) {
    reject_damaged(fmt::format("it is too short for {} x {} cells", extent.nx, extent.ny));
  }
  request.reserve(extent);
  BitGrid blocked(extent);
  std::string strangers;
  for (std::int32_t y = 0; y < extent.ny; ++y) {
    request.monitor.check();
    const std::optional<std::string_view> row = lines.next_filled();
    if (!row) reject_damaged(fmt::format("it has {} of its {} rows", y, extent.ny));
    if (std::ssize(*row) != extent.nx) {
      reject_line(lines.number(), fmt::format("the row has {} cells, but the header's width is {}",
                                              row->size(), extent.nx));
    }
    for (std::int32_t x = 0; x < extent.nx; ++x) {
      const char terrain = (*row)[x];
      if (terrain == '.' || terrain == 'G' || terrain == 'S' || terrain == 'E') continue;
      blocked.set({x, y, 0});
      const bool known = terrain == '@' || terrain == 'O' || terrain == 'T' || terrain == 'W';
      if (!known && strangers.find(terrain) == std::string::npos) strangers += terrain;
    }
  }
  if (lines.next_filled()) {
    reject_line(lines.number(), fmt::format("there are more rows than the header's {}", extent.ny));
  }
  if (!strangers.empty()) {
    request.monitor.warn(
        fmt::format("MovingAI has no terrain {}, so it counts as blocked; write '.' for a free "
                    "cell and '@' for a blocked one",
                    excerpt(strangers)));
  }
  return blocked;
}

std::array<std::int64_t, 3> three_numbers(std::string_view text, const Lines& lines) {
  const auto words = split_words(text);
  if (words.size() != 3) {
    reject_line(lines.number(), excerpt(text) + " must be three whole numbers, for x, y and z");
  }
  return {whole_number(words[0], lines), whole_number(words[1], lines),
          whole_number(words[2], lines)};
}

/// "voxel nx ny nz", then a line for each blocked cell.
BitGrid parse_voxels(std::string_view sizes, Lines& lines, const MapRequest& request) {
  const auto [nx, ny, nz] = three_numbers(sizes, lines);
  const Extent extent = limits::checked_extent(nx, ny, nz);
  request.reserve(extent);
  BitGrid blocked(extent);
  while (const auto line = lines.next_filled()) {
    request.monitor.check();
    const auto [x, y, z] = three_numbers(*line, lines);
    if (x >= nx || y >= ny || z >= nz) {
      reject_line(lines.number(), fmt::format("the cell {} is outside the header's {} x {} x {}",
                                              excerpt(*line), nx, ny, nz));
    }
    blocked.set(extent.cell((z * ny + y) * nx + x));
  }
  return blocked;
}

}  // namespace

bool is_movingai(std::string_view head) {
  const std::string text = ascii_of(head);
  const auto words = split_words(Lines(text).next_filled().value_or(""));
  return (words.size() == 4 && words[0] == "voxel") ||
         (words.size() == 2 && (words[0] == "height" || words[0] == "width" ||
                                (words[0] == "type" && text.find("height") != std::string::npos)));
}

LoadedMap read_movingai(const MapRequest& request) {
  constexpr std::string_view kVoxel = "voxel";
  TextLimit().check(request.file.size());
  request.reserve(request.file.size());
  const std::string text = request.file.text();
  Lines lines(text);
  LoadedMap loaded;
  if (lower_case(Lines(text).next_filled().value_or("")).starts_with(kVoxel)) {
    const std::string_view sizes = lines.next_filled()->substr(kVoxel.size());
    loaded.map.occupied = parse_voxels(sizes, lines, request);
    loaded.format = "MovingAI 3D";
    loaded.values = "the listed cells are blocked, all others free";
  } else {
    loaded.map.occupied = parse_grid(lines, request);
    loaded.format = "MovingAI 2D";
    loaded.values = "'.', 'G', 'S' and 'E' are free, anything else blocked";
  }
  loaded.map.unknown = BitGrid(loaded.map.extent());
  // The defaults are this format's own rule, and so need no note.
  loaded.map.geometry = place({}, {request.overrides, request.pool, Monitor{}});
  return loaded;
}

}  // namespace prm

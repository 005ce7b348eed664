#include "kernels/corners/free_boxes.hpp"

#include <numeric>

#include "kernels/base/bits.hpp"
#include "kernels/model/limits.hpp"
#include "kernels/roadmap/connectivity.hpp"

namespace prm {

static_assert(limits::kCellsPerAxis <= 1 << 16, "a run holds x in 16 bits");

FreeBoxes::FreeBoxes(BitGridView blocked, const Monitor& monitor, std::pmr::memory_resource* memory)
    : extent_(blocked.extent),
      first_run_(1, 0, memory),
      runs_(memory),
      boxes_(memory),
      first_neighbour_(memory),
      neighbours_(memory),
      regions_(memory) {
  first_run_.reserve(extent_.rows() + 1);
  for (std::int32_t z = 0; z < extent_.nz; ++z) {
    for (std::int32_t y = 0; y < extent_.ny; ++y) {
      monitor.check();
      add_row(blocked, std::int64_t{z} * extent_.ny + y);
    }
    merge_layer(z, merge_rows(z));
  }
  runs_.shrink_to_fit();
  boxes_.shrink_to_fit();
  link(monitor);
}

std::span<const FreeBoxes::Run> FreeBoxes::runs_from(Cell cell) const {
  const std::int64_t row = std::int64_t{cell.z} * extent_.ny + cell.y;
  const Run* end = runs_.data() + first_run_[row + 1];
  return {std::partition_point(runs_.data() + first_run_[row], end,
                               [&](Run run) { return run.last < cell.x; }),
          end};
}

void FreeBoxes::add_row(BitGridView blocked, std::int64_t row) {
  const std::uint64_t* words = blocked.words + row * blocked.words_per_row();
  bool in_run = false;
  for (std::int32_t word = 0; word < blocked.words_per_row(); ++word) {
    const std::uint64_t free = ~words[word] & blocked.cells_in_word(word);
    for (std::uint64_t ends = free ^ (free << 1 | std::uint64_t{in_run}); ends != 0;
         ends &= ends - 1) {
      const auto x = static_cast<std::uint16_t>(word * 64 + lowest_bit(ends));
      if (in_run) {
        runs_.back().last = x - 1;
      } else {
        runs_.push_back({x, static_cast<std::uint16_t>(extent_.nx - 1), 0});
      }
      in_run = !in_run;
    }
  }
  first_run_.push_back(std::ssize(runs_));
}

/// Leaves each run of the layer with the index of its rectangle.
std::vector<CellBox> FreeBoxes::merge_rows(std::int32_t z) {
  std::vector<CellBox> rectangles;
  const std::int64_t* rows = &first_run_[std::int64_t{z} * extent_.ny];
  for (std::int32_t y = 0; y < extent_.ny; ++y) {
    std::int64_t before = rows[std::max(y - 1, 0)];
    for (std::int64_t at = rows[y]; at < rows[y + 1]; ++at) {
      Run& run = runs_[at];
      while (before < rows[y] && runs_[before].first < run.first) ++before;
      if (before < rows[y] && runs_[before].first == run.first && runs_[before].last == run.last) {
        run.box = runs_[before].box;
        rectangles[run.box].high.y = y;
      } else {
        run.box = static_cast<std::int32_t>(rectangles.size());
        rectangles.push_back({{run.first, y, z}, {run.last, y, z}});
      }
    }
  }
  return rectangles;
}

/// Leaves each run of the layer with the index of its box.
void FreeBoxes::merge_layer(std::int32_t z, std::span<const CellBox> rectangles) {
  const auto box_for = [&](const CellBox& rectangle) {
    constexpr Cell kUp{0, 0, 1};
    const auto below = z > 0 ? runs_from(rectangle.low - kUp) : std::span<const Run>();
    if (!below.empty()) {
      CellBox& box = boxes_[below.front().box];
      if (box.low.x == rectangle.low.x && box.low.y == rectangle.low.y &&
          box.high + kUp == rectangle.high) {
        box.high.z = z;
        return below.front().box;
      }
    }
    boxes_.push_back(rectangle);
    return size() - 1;
  };
  std::vector<std::int32_t> boxes;
  boxes.reserve(rectangles.size());
  for (const CellBox& rectangle : rectangles) boxes.push_back(box_for(rectangle));
  for (Run& run : std::span(runs_).subspan(first_run_[std::int64_t{z} * extent_.ny])) {
    run.box = boxes[run.box];
  }
}

template <class Visit>
void FreeBoxes::for_each_below(std::int32_t box, const Visit& visit) const {
  const Cell low = boxes_[box].low;
  const Cell high = boxes_[box].high;
  // A neighbour may span many rows of the face, and is visited only in the first.
  const auto along_row = [&](Cell first, std::int32_t Cell::* across) {
    for (const Run run : runs_from(first)) {
      if (run.first > high.x) break;
      if (first.*across == std::max(low.*across, boxes_[run.box].low.*across)) visit(run.box);
    }
  };
  for (int z = low.z; low.y > 0 && z <= high.z; ++z) along_row({low.x, low.y - 1, z}, &Cell::z);
  for (int y = low.y; low.z > 0 && y <= high.y; ++y) along_row({low.x, y, low.z - 1}, &Cell::y);
}

void FreeBoxes::link(const Monitor& monitor) {
  const auto for_each_face = [&](const auto& visit) {
    for (std::int32_t box = 0; box < size(); ++box) {
      monitor.check();
      for_each_below(box, [&](std::int32_t other) {
        visit(box, other);
        visit(other, box);
      });
    }
  };
  first_neighbour_.resize(boxes_.size() + 1);
  Components regions(size(), regions_.get_allocator().resource());
  for_each_face([&](std::int32_t box, std::int32_t other) {
    ++first_neighbour_[box];
    if (other < box) regions.join(box, other);
  });
  regions_ = std::move(regions).labels();
  std::partial_sum(first_neighbour_.begin(), first_neighbour_.end(), first_neighbour_.begin());
  neighbours_.resize(first_neighbour_.back());
  for_each_face(
      [&](std::int32_t box, std::int32_t other) { neighbours_[--first_neighbour_[box]] = other; });
}

}  // namespace prm

#include "app/pipeline/delivery.hpp"

#include <span>
#include <utility>

namespace prm {

void Delivery::begin() {
  if (!has_sink() || std::exchange(begun_, true)) return;
  const StageTimer timer(&profile_, "write", roadmap_.nodes.size() * (sizeof(Cell) + sizeof(Point)),
                         "bytes");
  sink_->begin(roadmap_);
}

void Delivery::rows(RowBlock block) {
  const std::int32_t repeated = rows_done_ - block.first_row;
  if (!has_sink() || repeated >= block.rows) return;
  block.first_row += repeated;
  block.rows -= repeated;
  std::size_t bytes = 0;
  const auto pass_over = [&](auto*& matrix) {
    if (matrix == nullptr) return;
    matrix += std::int64_t{repeated} * block.columns;
    bytes += block.entries() * sizeof *matrix;
  };
  pass_over(block.collisions);
  pass_over(block.distances);
  pass_over(block.steps);

  const StageTimer timer(&profile_, "write", bytes, "bytes");
  sink_->rows(block);
  rows_done_ += block.rows;
}

void Delivery::finish() {
  if (!has_sink()) return;
  const std::size_t bytes = std::span(roadmap_.graph.indptr).size_bytes() +
                            std::span(roadmap_.graph.indices).size_bytes() +
                            std::span(roadmap_.graph.lengths_m).size_bytes();
  const StageTimer timer(&profile_, "write", bytes, "bytes");
  sink_->finish(roadmap_);
}

}  // namespace prm

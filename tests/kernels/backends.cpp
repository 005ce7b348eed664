#include "tests/kernels/backends.hpp"

#include "tests/support/gpu.hpp"

namespace prm {

Matrices gather(RowSource& rows) {
  Matrices all;
  while (const std::optional<RowBlock> block = rows.next()) {
    EXPECT_EQ(std::size_t{1} * block->first_row * block->columns, all.collisions.size());
    const auto append = [&](auto& to, const auto* from) {
      if (from != nullptr) to.insert(to.end(), from, from + block->entries());
    };
    append(all.collisions, block->collisions);
    append(all.distances, block->distances);
    append(all.steps, block->steps);
  }
  return all;
}

Matrices gather(Scene& scene, std::span<const Cell> nodes, const BlockLayout& plan) {
  return gather(*scene.all_pairs(nodes, plan));
}

Matrices gather(Scene& scene, std::span<const Cell> nodes) {
  return gather(scene, nodes,
                BlockLayout::fitting(static_cast<int>(nodes.size()), true, true, 1e9));
}

void OnBackend::SetUp() {
  if (GetParam() == "cpu" || GetParam() == "plain") {
    backend_ = GetParam() == "cpu" ? make_cpu_backend(threads_) : make_plain_backend(threads_);
    return;
  }
  PRM_NEED_GPU()
  backend_ = make_cuda_backend(GetParam() == "mapped");
}

std::unique_ptr<Scene> OnBackend::load(const BitGrid& blocked, Point resolution) {
  return backend_->load(blocked, resolution);
}

std::unique_ptr<Scene> OnBackend::load_on_cpu(const BitGrid& blocked, Point resolution) {
  return cpu_->load(blocked, resolution);
}

}  // namespace prm

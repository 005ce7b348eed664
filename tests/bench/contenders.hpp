#pragma once

#include <filesystem>
#include <optional>

#include "kernels/backend/backend.hpp"
#include "tests/bench/measure.hpp"

// Each contender makes D and N for all pairs of a job's nodes.

namespace prm::bench {

/// The product's path: upload, structure, and every row block handed over in host memory.
Timing time_backend(Backend& backend, const Job& job, int runs);

Timing time_cpu_baseline(ThreadPool& threads, const Job& job, int runs);

/// With the grid on the device beforehand, and the results left there. Ours builds its structure.
Timing time_gpu_kernel(const Job& job, int runs);
Timing time_gpu_baseline(const Job& job, int runs);
/// One copy from the device to pinned memory.
double time_bare_copy(std::int64_t bytes, int runs);

struct OmplResult {
  Timing timing;
  /// Pairs that it calls free although they collide.
  std::int64_t wrongly_free = 0;
};
/// OMPL's motion check, at its default step or at one cell.
OmplResult time_ompl(ThreadPool& threads, const Job& job, bool one_cell_step);

/// HDF5's own read of a dataset, in its stored type. None if the file has no such dataset.
std::optional<double> time_h5dread(const std::filesystem::path& file, const std::string& dataset,
                                   int runs);

}  // namespace prm::bench

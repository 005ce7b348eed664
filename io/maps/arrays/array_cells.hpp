#pragma once

#include <atomic>
#include <cstdlib>
#include <memory>
#include <mutex>

#include "io/maps/arrays/classify.hpp"
#include "kernels/base/monitor.hpp"
#include "kernels/base/thread_pool.hpp"
#include "kernels/model/map.hpp"

namespace prm {

/// An array's cells as two bits each, in the array's own memory order. Pieces arrive in any order,
/// from any thread; cells that never arrive are free.
class ArrayCells {
 public:
  /// Memory is only touched where a cell is not free, so a file that lies about its size is cheap.
  ArrayCells(std::int64_t count, const ValueRule& rule);

  const ValueRule& rule() const { return rule_; }
  ValueSurvey survey() const { return survey_; }

  /// The values become the cells from `position` on.
  void add(Values values, std::int64_t count, std::int64_t position);
  /// All the cells at once.
  void add_all(Values values, std::int64_t count, ThreadPool& pool, const Monitor& monitor = {});

  /// `add` in two steps, for a chunk whose runs lie apart in the array.
  void add_run(const Classes& classes, std::int64_t first, std::int64_t count,
               std::int64_t position);
  void add_survey(const ValueSurvey& survey);

  /// The cells in world order. The map's geometry is left to the caller.
  Map arrange(Extent extent, const SourceLayout& layout, ThreadPool& pool,
              const Monitor& monitor) const;

 private:
  using Words = std::unique_ptr<std::uint64_t, void (*)(void*)>;

  ValueRule rule_;
  Words blocked_{nullptr, std::free};
  Words unknown_{nullptr, std::free};
  std::atomic<bool> any_unknown_ = false;
  std::mutex mutex_;
  ValueSurvey survey_;
};

}  // namespace prm

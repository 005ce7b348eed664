#pragma once

#include "kernels/base/error.hpp"

namespace prm {

/// The error for a result or a search that has outgrown its budget. The message is the start of a
/// sentence, such as "a search needs "; whoever set the budget knows the way out, and finishes it.
class OverBudget : public Error {
 public:
  enum class Use { kGraph, kRoutes, kSearch, kTrueMargin };
  enum class Resource { kMemory, kDisk };

  OverBudget(const std::string& subject, Use what, Resource of, double needed, double budget)
      : Error(Failure::kLimit, subject),
        use(what),
        resource(of),
        needed_bytes(needed),
        budget_bytes(budget) {}

  Use use;
  Resource resource;
  double needed_bytes;
  double budget_bytes;
};

}  // namespace prm

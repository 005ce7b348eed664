#pragma once

#include "kernels/backend/backend.hpp"

// Runs every computation on two back ends and compares the results.

namespace prm {

struct Verification {
  std::string against;  ///< "cpu", "cuda" or "plain walk".
  Profile profile;      ///< The times of the reference back end.
  std::int64_t values_compared = 0;
};

/// A back end that gives the results of `checked`, and throws kMismatch where `reference` gives
/// different ones. It records what it compared in `verification`, which must outlive its calls.
std::unique_ptr<Backend> make_verifying_backend(std::shared_ptr<Backend> checked,
                                                std::shared_ptr<Backend> reference,
                                                Verification& verification);

}  // namespace prm

#pragma once

#include "kernels/backend/backend.hpp"

namespace prm {

struct Verification {
  std::string against;  ///< "cpu", "cuda" or "plain walk".
  Profile profile;      ///< Of that back end.
  std::int64_t values_compared = 0;
};

/// A back end that gives the results of `checked`, and throws kMismatch where `reference` gives
/// another. It keeps its account in `verification`, which must outlive its calls.
std::unique_ptr<Backend> make_verifying_backend(std::shared_ptr<Backend> checked,
                                                std::shared_ptr<Backend> reference,
                                                Verification& verification);

}  // namespace prm

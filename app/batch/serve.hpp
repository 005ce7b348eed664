#pragma once

#include <string_view>

namespace prm {

/// `prm --batch-worker PARENT_PID` is how a batch starts its workers.
inline constexpr std::string_view kWorkerArgument = "--batch-worker";

/// The life of a worker: answers the batch's requests until it hangs up.
void serve_batch(std::string_view parent_pid);

}  // namespace prm

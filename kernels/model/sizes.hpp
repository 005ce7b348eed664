#pragma once

#include <string>

namespace prm {

/// A byte count for people, in the binary units that `--memory-limit` takes: "1.5 GiB".
std::string format_bytes(double bytes);

}  // namespace prm

#pragma once

#include <string>

namespace prm {

/// A byte count for people, in the binary units that `--memory-limit` takes: "1.5 GiB".
std::string format_bytes(double bytes);

/// The least value of `--memory-limit` that allows so many bytes: "1537M".
std::string size_option(double bytes);

}  // namespace prm

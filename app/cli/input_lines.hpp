#pragma once

#include <optional>
#include <string>

#include "kernels/base/monitor.hpp"

namespace prm {

/// The lines of standard input, each as soon as it is whole. Waiting for one can be cancelled.
class InputLines {
 public:
  explicit InputLines(const Monitor& monitor) : monitor_{monitor.cancel} {}

  /// Without its end; none once the input is closed. Of a line past limits::kLineBytes only enough
  /// is kept to show that it is.
  std::optional<std::string> next();

 private:
  /// False at the end of the input.
  bool refill();

  Monitor monitor_;
  std::string buffer_;
  std::size_t position_ = 0;
};

}  // namespace prm

#pragma once

#include <poll.h>

#include <functional>

namespace prm {

/// Returns once a read would not block. `check` is called first and ten times a second, and ends
/// the wait by throwing.
inline void wait_until_readable(int descriptor, const std::function<void()>& check) {
  constexpr int kMilliseconds = 100;
  pollfd input{descriptor, POLLIN, 0};
  do {
    check();
  } while (::poll(&input, 1, kMilliseconds) <= 0);
}

}  // namespace prm

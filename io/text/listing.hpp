#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>

namespace prm {

/// Names things in a message of one line: the first of them, and how many more there are.
class Listing {
 public:
  template <class... Values>
  void add(fmt::format_string<Values...> format, Values&&... values) {
    if (++count_ > kMostNamed) return;
    if (count_ > 1) text_ += ", ";
    text_ += fmt::format(format, std::forward<Values>(values)...);
  }

  bool empty() const { return count_ == 0; }
  std::int64_t count() const { return count_; }
  std::string text() const {
    return count_ > kMostNamed ? fmt::format("{} and {} more", text_, count_ - kMostNamed) : text_;
  }

 private:
  static constexpr std::int64_t kMostNamed = 40;

  std::int64_t count_ = 0;
  std::string text_;
};

}  // namespace prm

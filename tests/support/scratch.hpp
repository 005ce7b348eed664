#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "kernels/base/error.hpp"

namespace prm {

/// A fresh folder that goes away with the test.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }
  /// Creates the file, and the folders above it, and returns its path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

std::string contents_of(const std::filesystem::path& file);

/// A file of the checkout, such as "data/office.h5". PRM_SOURCE_DIR overrides where that is.
std::filesystem::path source_file(const std::filesystem::path& relative);

/// The message of the Error that `action` throws. Fails the test if it throws none of that kind.
std::string message_of(Failure expected, const std::function<void()>& action);

}  // namespace prm

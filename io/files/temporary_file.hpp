#pragma once

#include <filesystem>

#include "io/files/descriptor.hpp"

namespace prm {

/// A hidden file `.NAME.K.prm-tmp` that is removed with this object unless it was renamed.
///
/// K is the lowest number not in use, and the owner holds a lock that dies with its process. So
/// the next writer of NAME finds and removes what a killed one left, without listing the folder.
class TemporaryFile {
 public:
  /// Throws std::system_error.
  explicit TemporaryFile(const std::filesystem::path& beside);
  ~TemporaryFile();

  const std::filesystem::path& path() const { return path_; }
  int descriptor() const { return descriptor_.get(); }

  /// Returns 0, or the system's error number.
  int rename_to(const std::filesystem::path& target);

 private:
  std::filesystem::path path_;
  Descriptor descriptor_;
};

/// Whether the name is that of a TemporaryFile.
bool is_temporary_output(const std::filesystem::path& file);

}  // namespace prm

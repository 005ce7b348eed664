#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "kernels/base/monitor.hpp"
#include "kernels/model/limits.hpp"

namespace prm {

/// The most bytes that one kind of text may have.
struct TextLimit {
  std::uint64_t bytes = limits::kTextBytes;
  /// Ends the refusal's message: the kind of text, and the way out.
  std::string_view of_what = "a text file; split it";

  /// Throws kLimit if `size` is past the limit.
  void check(std::uint64_t size) const;
};

/// Valid UTF-8 without a byte order mark. Any other encoding is the one that uchardet names, and
/// the monitor is warned of a code page. Line ends are left alone. Throws kInput for what is not
/// text.
std::string decode_text(std::string bytes, const Monitor& monitor = {});

/// The decoded text of a file or pipe. Throws kInput or kLimit naming the file. A file past the
/// limit is not read.
std::string read_text(const std::filesystem::path& path, const Monitor& monitor = {},
                      TextLimit limit = {});

/// Throws kInput if a file's first bytes are the pointer that Git LFS leaves in its place.
void check_not_lfs_pointer(std::string_view head);

/// Walks a text line by line. LF, CRLF and CR each end a line.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  /// Without its end. Throws kLimit for a line longer than limits::kLineBytes.
  std::optional<std::string_view> next();
  /// The next line that is not blank, without the space around it.
  std::optional<std::string_view> next_filled();
  /// Of the line last returned, from 1.
  std::int64_t number() const { return number_; }
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  std::int64_t number_ = 0;
};

/// Throws kInput with "line N: " before the message.
[[noreturn]] void reject_line(std::int64_t line, std::string_view message);

}  // namespace prm

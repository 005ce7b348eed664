#include "io/text/text_file.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "io/files/about_file.hpp"
#include "io/text/fields.hpp"
#include "kernels/base/limits.hpp"
#include "kernels/base/sizes.hpp"

namespace prm {
namespace {

using namespace std::string_view_literals;

std::optional<std::string> to_utf8(std::string& bytes, const char* encoding) {
  const iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw Error(Failure::kInput,
                fmt::format("this system cannot convert {} text; save it as UTF-8", encoding));
  }
  const std::unique_ptr<void, int (*)(iconv_t)> owner(converter, iconv_close);
  std::string text;
  char* in = bytes.data();
  for (std::size_t in_left = bytes.size(); in_left > 0;) {
    std::array<char, 4096> piece{};
    char* out = piece.data();
    std::size_t out_left = piece.size();
    const std::size_t result = iconv(converter, &in, &in_left, &out, &out_left);
    if (result == static_cast<std::size_t>(-1) && errno != E2BIG) return std::nullopt;
    text.append(piece.data(), out);
  }
  return text;
}

const char* unicode_form(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
  if (bytes.starts_with("\xFF\xFE") || (bytes.size() > 1 && bytes[1] == 0)) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || bytes.starts_with('\0')) return "UTF-16BE";
  return "UTF-8";
}

std::string read_bytes(const std::filesystem::path& path) {
  const auto failed = [] {
    return Error(Failure::kInput,
                 fmt::format("cannot read it: {}", std::generic_category().message(errno)));
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  if (!file) throw failed();
  std::string bytes;
  std::array<char, 1 << 16> piece{};
  while (const std::size_t size = std::fread(piece.data(), 1, piece.size(), file.get())) {
    bytes.append(piece.data(), size);
    check_text_size(bytes.size());
  }
  if (std::ferror(file.get()) != 0) throw failed();
  return bytes;
}

}  // namespace

std::string decode_text(std::string bytes) {
  if (std::ranges::all_of(bytes, [](unsigned char c) { return c > 0 && c < 128; })) return bytes;

  const char* form = unicode_form(bytes);
  std::optional<std::string> text = to_utf8(bytes, form);
  if (!text && form == "UTF-8"sv) text = to_utf8(bytes, "WINDOWS-1252");
  if (!text || text->find('\0') != std::string::npos) {
    throw Error(Failure::kInput, "it is not text; save it as plain text or CSV, in UTF-8");
  }
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  while (text->starts_with(kByteOrderMark)) text->erase(0, kByteOrderMark.size());
  return *std::move(text);
}

std::string read_text(const std::filesystem::path& path) {
  return about_file(path, [&] { return decode_text(read_bytes(path)); });
}

void check_text_size(std::uint64_t bytes) {
  if (bytes <= limits::kTextBytes) return;
  throw Error(Failure::kLimit, fmt::format("it is past the limit of {} for a text file; split it",
                                           format_bytes(limits::kTextBytes)));
}

std::optional<std::string_view> Lines::next() {
  if (rest_.empty()) return std::nullopt;
  ++number_;
  const std::size_t length =
      std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; }) - rest_.begin();
  if (length > limits::kLineBytes) {
    throw Error(Failure::kLimit, fmt::format("line {} is past the limit of {} for one line",
                                             number_, format_bytes(limits::kLineBytes)));
  }
  const std::string_view line = rest_.substr(0, length);
  rest_.remove_prefix(length);
  if (rest_.starts_with('\r')) rest_.remove_prefix(1);
  if (rest_.starts_with('\n')) rest_.remove_prefix(1);
  return line;
}

std::optional<std::string_view> Lines::next_filled() {
  while (const auto line = next()) {
    if (const std::string_view filled = trim(*line); !filled.empty()) return filled;
  }
  return std::nullopt;
}

void reject_line(std::int64_t line, std::string_view message) {
  throw Error(Failure::kInput, fmt::format("line {}: {}", line, message));
}

}  // namespace prm

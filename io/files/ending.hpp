#pragma once

#include <filesystem>
#include <string>

namespace prm {

/// With its dot and in lower case, as in ".png".
inline std::string ending_of(const std::filesystem::path& file) {
  std::string ending = file.extension().string();
  for (char& letter : ending) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return ending;
}

}  // namespace prm

#include "io/render/scene/page.hpp"

namespace prm {

std::string page_showing(std::string_view scene_json) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Woverlength-strings"
  const std::string_view page =
#include "scene_page.inc"
      ;
#pragma GCC diagnostic pop
  constexpr std::string_view kGap = "{{scene}}";
  const std::size_t gap = page.find(kGap);

  std::string html(page.substr(0, gap));
  // Without a `<`, no name can end the element or open a comment in it.
  for (const char letter : scene_json) {
    letter == '<' ? html += "\\u003c" : html += letter;
  }
  html += page.substr(gap + kGap.size());
  return html;
}

}  // namespace prm

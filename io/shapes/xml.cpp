#include <algorithm>

#include "io/shapes/formats.hpp"
#include "io/text/fields.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

void collect_named(pugi::xml_node parent, std::initializer_list<std::string_view> names, int depth,
                   std::vector<pugi::xml_node>& found) {
  if (depth > limits::kNesting)
    throw Error(Failure::kInput, "it is nested too deeply; save it without its folders");
  for (const pugi::xml_node child : parent.children()) {
    if (std::ranges::count(names, local_name(child)) > 0) {
      found.push_back(child);
    } else if (child.type() == pugi::node_element) {
      collect_named(child, names, depth + 1, found);
    }
  }
}

}  // namespace

std::string_view local_name(pugi::xml_node node) {
  const std::string_view name = node.name();
  return name.substr(name.find(':') + 1);
}

pugi::xml_node child_named(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node child) { return local_name(child) == name; });
}

std::vector<pugi::xml_node> descendants_named(pugi::xml_node root,
                                              std::initializer_list<std::string_view> names) {
  std::vector<pugi::xml_node> found;
  collect_named(root, names, 0, found);
  return found;
}

std::string text_in(pugi::xml_node element) {
  std::string text;
  for (const pugi::xml_node part : element.children()) text += part.value();
  return std::string(trim(text));
}

}  // namespace prm

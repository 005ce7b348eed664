#include "io/roadmap/rules.hpp"

#include <charconv>

#include "io/roadmap/format.hpp"

namespace prm {
namespace {

template <class T>
T setting_or(const SettingsRecord& settings, const std::string& name, const T& otherwise) {
  const auto found = settings.find(name);
  const T* value = found != settings.end() ? std::get_if<T>(&found->second) : nullptr;
  return value != nullptr ? *value : otherwise;
}

Connect stored_connect(std::string_view text) {
  using enum Connect::Kind;
  const auto has_number = [&](std::string_view prefix, auto& number) {
    return text.starts_with(prefix) &&
           std::from_chars(text.begin() + prefix.size(), text.end(), number).ec == std::errc();
  };
  if (std::int32_t k = 0; has_number("knn:", k) && k > 0) return {kNearest, k};
  if (double radius_m = 0; has_number("radius:", radius_m) && radius_m >= 0)
    return {kRadius, 0, radius_m};
  if (text == "auto") return {kAuto};
  if (text == "lanes") return {kLanes};
  if (text == "given") return {kGiven};
  roadmap_format::require(text == "all", "the attribute 'connect' names no rule");
  return {kAll};
}

}  // namespace

RoadmapRules rules_of(const SettingsRecord& settings) {
  const auto text = [&](const std::string& name, const std::string& otherwise) {
    return setting_or(settings, name, otherwise);
  };
  return {stored_connect(text("connect", "all")),
          text("on", "map") == "roadmap" ? On::kRoadmap : On::kMap,
          text("nodes", "") == "auto" ? Effort::kShortest : Effort::kUsual,
          setting_or(settings, "clearance", 0.0)};
}

}  // namespace prm

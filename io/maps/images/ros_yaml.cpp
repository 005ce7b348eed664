#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "io/files/about_file.hpp"
#include "io/maps/images/image_map.hpp"
#include "io/text/fields.hpp"
#include "io/text/text_file.hpp"
#include "io/text/yaml.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

/// The keys of a ROS map's YAML file.
class Description {
 public:
  explicit Description(const InputFile& file) : folder_(file.path().parent_path()) {
    TextLimit{limits::kLineBytes, "a ROS map's YAML"}.check(file.size());
    const YAML::Node root = parse_yaml(file.text());
    if (!root.IsMap()) throw Error(Failure::kInput, "it must have lines such as 'image: map.pgm'");
    for (const auto& entry : root) {
      const std::string key = lower_case(entry.first.Scalar());
      if (!keys_.emplace(key, Entry{entry.second, entry.first.Mark().line + 1}).second) {
        reject_line(entry.first.Mark().line + 1, excerpt(key) + " is given twice; keep one");
      }
    }
  }

  /// Map savers write the path that the image had then, so one that is gone is also sought here.
  std::filesystem::path image(const Monitor& monitor) const {
    const auto is_control = [](unsigned char c) { return c < ' '; };
    if (!has("image") || text("image").empty() || std::ranges::any_of(text("image"), is_control)) {
      throw Error(Failure::kInput, "it names no image; add a line such as 'image: map.pgm'");
    }
    std::filesystem::path named = folder_ / text("image");
    std::filesystem::path beside = folder_ / named.filename();
    std::error_code ignored;
    if (exists(named, ignored) || !is_regular_file(beside, ignored)) return named;
    monitor.warn(fmt::format("there is no {}, so {} is read", named.string(), beside.string()));
    return beside;
  }

  Placement placement(const MapRequest& request) const {
    Placement result;
    if (request.overrides.resolution.empty())
      result.resolution = {number(required("resolution").node, "resolution")};
    const bool replaced = !request.overrides.origin.empty();
    if (replaced && !has("origin")) return result;
    const YAML::Node origin = required("origin").node;
    if (!origin.IsSequence() || origin.size() < 2 || origin.size() > 3) {
      if (!replaced) reject("origin", "[x, y, yaw], with decimal points (or give --origin)");
      request.monitor.warn("the YAML's origin is not [x, y, yaw], so the yaw is taken as 0");
      return result;
    }
    if (!replaced) result.origin = {number(origin[0], "origin"), number(origin[1], "origin")};
    if (origin.size() == 3) {
      result.yaw =
          lower_case(origin[2].Scalar()).ends_with("nan") ? NAN : number(origin[2], "origin");
    }
    return result;
  }

  GreyRule rule(const MapRequest& request) const {
    GreyRule rule;
    if (request.overrides.free_value) return rule;
    if (has("mode")) rule.mode = mode();
    if (has("negate")) rule.negate = flag("negate");
    if (rule.mode == GreyRule::Mode::kRaw || request.overrides.threshold) return rule;
    // A default gives way to the threshold that is stated.
    const auto threshold = [&](const std::string& key, float usual) {
      if (has(key)) return share(key);
      request.monitor.warn(fmt::format("the YAML has no {}, so it is taken as {}", key, usual));
      return usual;
    };
    rule.free_thresh = threshold(
        "free_thresh",
        std::min(rule.free_thresh, has("occupied_thresh") ? share("occupied_thresh") : 1));
    rule.occupied_thresh =
        threshold("occupied_thresh", std::max(rule.occupied_thresh, rule.free_thresh));
    if (rule.free_thresh > rule.occupied_thresh) {
      throw Error(Failure::kInput, "free_thresh is above occupied_thresh; swap or mend them");
    }
    return rule;
  }

 private:
  struct Entry {
    YAML::Node node;
    int line;
  };

  bool has(const std::string& key) const { return keys_.contains(key); }
  const Entry& required(const std::string& key) const {
    if (has(key)) return keys_.at(key);
    throw Error(Failure::kInput, fmt::format("it has no '{0}'; add that line, or give --{0}", key));
  }
  std::string text(const std::string& key) const {
    return std::string(trim(keys_.at(key).node.Scalar()));
  }

  [[noreturn]] void reject(const std::string& key, std::string_view wanted) const {
    reject_line(keys_.at(key).line, fmt::format("'{}' must be {}", key, wanted));
  }

  double number(const YAML::Node& node, const std::string& key) const {
    if (const std::optional<double> value = parse_number(trim(node.Scalar()))) return *value;
    reject(key, fmt::format("made of finite numbers, not {}", excerpt(node.Scalar())));
  }

  float share(const std::string& key) const {
    const double value = number(keys_.at(key).node, key);
    if (!(value >= 0 && value <= 1)) reject(key, "from 0 to 1");
    return static_cast<float>(value);
  }

  bool flag(const std::string& key) const {
    if (bool value = false; YAML::convert<bool>::decode(keys_.at(key).node, value)) return value;
    const double value = parse_number(text(key)).value_or(-1);
    if (value != 0 && value != 1) reject(key, "0 or 1");
    return value == 1;
  }

  GreyRule::Mode mode() const {
    const std::string name = lower_case(text("mode"));
    if (name == "trinary") return GreyRule::Mode::kTrinary;
    if (name == "scale") return GreyRule::Mode::kScale;
    if (name == "raw") return GreyRule::Mode::kRaw;
    reject("mode", "trinary, scale or raw, not " + excerpt(name));
  }

  std::filesystem::path folder_;
  std::map<std::string, Entry> keys_;
};

}  // namespace

bool is_ros_yaml(std::string_view head) {
  // Container and CI files have an 'image' too, but none of a map's other keys.
  std::string text = ascii_of(head);
  std::erase_if(text, [](char c) { return c == ' ' || c == '"' || c == '\''; });
  const auto has = [&](std::string_view key) { return text.find(key) != std::string::npos; };
  return has("image:") && (has("resolution:") || has("origin:") || has("_thresh:") || has(".pgm"));
}

LoadedMap read_ros_yaml(const MapRequest& request) {
  const Description description(request.file);
  const std::filesystem::path image = description.image(request.monitor);
  const Geometry geometry = place(description.placement(request), request);
  const GreyRule rule = description.rule(request);

  LoadedMap loaded =
      about_file(image, [&] { return read_image_cells(InputFile(image), rule, request); });
  loaded.map.geometry = geometry;
  loaded.format = "ROS map";
  loaded.dataset = image.string();
  return loaded;
}

std::optional<RosMask> read_ros_mask(const std::filesystem::path& path, ThreadPool& pool,
                                     const Monitor& monitor, std::uint64_t memory_limit) {
  return about_file(path, [&]() -> std::optional<RosMask> {
    const InputFile file(path);
    const std::string ending = lower_case(path.extension().string());
    if ((ending != ".yaml" && ending != ".yml") || !is_ros_yaml(file.bytes(0, kHeadBytes)))
      return std::nullopt;
    const MapOverrides none;
    const MapRequest request{{none, pool, monitor, memory_limit}, file};
    const Description description(file);
    const std::filesystem::path image = description.image(monitor);
    const Geometry geometry = place(description.placement(request), request);
    const GreyRule rule = description.rule(request);
    RosMask mask =
        about_file(image, [&] { return read_image_values(InputFile(image), rule, request); });
    mask.geometry = geometry;
    return mask;
  });
}

std::optional<std::filesystem::path> ros_image_of(const std::filesystem::path& path) {
  try {
    const InputFile file(path);
    if (!is_ros_yaml(file.bytes(0, kHeadBytes))) return std::nullopt;
    return Description(file).image({});
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace prm

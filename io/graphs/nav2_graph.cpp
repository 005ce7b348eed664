#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <unordered_map>

#include "io/graphs/formats.hpp"
#include "io/text/fields.hpp"
#include "io/text/json.hpp"

namespace prm {
namespace {

using nlohmann::json;

double number_in(const json& value) {
  return value.is_number() ? value.get<double>() : NAN;
}

std::string text_without(json object, std::initializer_list<const char*> keys) {
  if (!object.is_object()) return "";
  for (const char* key : keys) object.erase(key);
  return object.empty() ? "" : object.dump();
}

/// Nav2 has it in the metadata. A column of a GIS layer is saved beside that, and counts too.
double cost_field(const json& properties, const char* key) {
  const json& nested = member(member(properties, "metadata"), key);
  const json& value = nested.is_null() ? member(properties, key) : nested;
  return value.is_null() ? 0 : number_in(value);
}

class Nav2Reader {
 public:
  Nav2Reader(const Map& map, const Monitor& monitor) : map_(map), monitor_(monitor) {}

  GivenGraph read(json root) {
    const json& features = member(root, "features");
    if (!features.is_array()) {
      throw Error(Failure::kInput,
                  "it has no list of features; give a Nav2 graph, which is a FeatureCollection");
    }
    const auto nodes = for_each_of(features, {"Point"}, &Nav2Reader::add_node);
    const auto edges =
        for_each_of(features, {"LineString", "MultiLineString"}, &Nav2Reader::add_edge);
    if (const std::size_t others = features.size() - nodes - edges; others > 0) {
      monitor_.warn(
          fmt::format("{} of its features are neither points nor lines, and are left out", others));
    }
    graph_.properties = text_without(std::move(root), {"type", "features", "bbox"});
    return std::move(graph_);
  }

 private:
  using Add = void (Nav2Reader::*)(const json& properties, const json& coordinates);

  /// Returns how many features have one of the types.
  std::size_t for_each_of(const json& features, const std::vector<json>& types, Add add) {
    std::size_t count = 0;
    for (std::size_t k = 0; k < features.size(); ++k) {
      monitor_.check();
      const json& geometry = member(features[k], "geometry");
      if (std::ranges::find(types, member(geometry, "type")) == types.end()) continue;
      ++count;
      try {
        const json& properties = member(features[k], "properties");
        if (const json& metadata = member(properties, "metadata");
            !metadata.is_null() && !metadata.is_object()) {
          throw Error(Failure::kInput, R"(its metadata must be an object, as in {"penalty": 1.0})");
        }
        (this->*add)(properties, member(geometry, "coordinates"));
      } catch (const Error& error) {
        throw Error(error.failure(), fmt::format("feature {}: {}", k + 1, error.what()));
      }
    }
    return count;
  }

  void add_node(const json& properties, const json& at) {
    const auto coordinate = [&](std::size_t axis) {
      return at.is_array() && axis < at.size() ? std::optional(number_in(at[axis])) : std::nullopt;
    };
    require_one_frame(member(properties, "frame"));
    const std::int64_t id = checked_id(number_in(member(properties, "id")), "id");
    node_with_id_[id] = static_cast<std::int32_t>(graph_.nodes.size());
    graph_.nodes.push_back({id,
                            checked_position(coordinate(0).value_or(NAN),
                                             coordinate(1).value_or(NAN), coordinate(2), map_),
                            text_without(properties, {"id"})});
  }

  /// Nav2 moves each node from its frame into the map's, by transforms that only a robot has.
  void require_one_frame(const json& frame) {
    const std::string name = frame.is_string() ? frame.get<std::string>() : "map";
    if (graph_.nodes.empty()) frame_ = name;
    if (name == frame_) return;
    throw Error(Failure::kInput,
                fmt::format("its frame is {}, and the first node's {}; give all in the map's frame",
                            excerpt(name), excerpt(frame_)));
  }

  /// As in Nav2, the edge runs straight between its nodes, wherever its line is drawn.
  void add_edge(const json& properties, const json& /*coordinates*/) {
    const auto end = [&](const char* key) {
      const std::int64_t id = checked_id(number_in(member(properties, key)), key);
      if (const auto node = node_with_id_.find(id); node != node_with_id_.end())
        return node->second;
      throw Error(Failure::kInput,
                  fmt::format("its {} is {}, which no node has; add the node, or remove the edge",
                              key, id));
    };
    const json& id = member(properties, "id");
    graph_.edges.push_back({id.is_null() ? kNoId : checked_id(number_in(id), "id"),
                            {end("startid"), end("endid")},
                            checked_speed_limit(cost_field(properties, "speed_limit")),
                            checked_penalty(cost_field(properties, "penalty")),
                            text_without(properties, {"id", "startid", "endid"})});
  }

  const Map& map_;
  const Monitor& monitor_;
  GivenGraph graph_;
  std::unordered_map<std::int64_t, std::int32_t> node_with_id_;
  std::string frame_;
};

}  // namespace

GivenGraph parse_nav2_graph(std::string_view text, const Map& map, const Monitor& monitor) {
  return Nav2Reader(map, monitor).read(parse_json(text));
}

}  // namespace prm

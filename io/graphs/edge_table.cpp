#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "io/graphs/formats.hpp"
#include "io/text/fields.hpp"
#include "io/text/records.hpp"
#include "io/text/titles.hpp"

namespace prm {
namespace {

/// Nothing is read from the last four. Any other title is refused, since a misspelt `one_way`
/// would let robots drive against it.
constexpr std::array<std::string_view, 17> kEdgeTitles{
    "from",        "to",      "from_x", "from_y",  "from_z", "to_x", "to_y", "to_z",   "one_way",
    "speed_limit", "penalty", "id",     "back_id", "length", "name", "note", "comment"};

/// Rows that were typed or rounded may differ by so much on where a node lies.
constexpr double kTableRoundingM = 1e-3;

class EdgeTableReader {
 public:
  EdgeTableReader(std::string_view text, const Map& map)
      : map_(map), records_(text, 2), marks_(records_.delimiter()) {}

  GivenGraph read(const Monitor& monitor) {
    while (std::optional<Record> record = records_.next()) {
      monitor.check();
      // Excel takes a first line "sep=;" for the name of the delimiter, and NumPy's header is a
      // comment.
      const bool is_header = columns_.empty() && has_ends(record->fields);
      if (!is_header && (record->comment || record->text.starts_with("sep="))) continue;
      row_ = *std::move(record);
      try {
        columns_.empty() ? take_header() : take_row();
      } catch (const Error& error) {
        if (std::string_view(error.what()).starts_with("line ")) throw;
        reject_line(row_.line, error.what());
      }
    }
    marks_.finish();
    return number_the_nodes();
  }

 private:
  struct TableNode {
    std::optional<Point> position;
    std::int64_t line = 0;  ///< That gave its position, or else first named it.
    std::int32_t index = 0;
  };

  static bool has_ends(std::span<const std::string> titles) {
    return std::ranges::count_if(titles, [](const std::string& title) {
             return among({"from", "to"}, Title(title).key);
           }) >= 2;
  }

  void take_header() {
    if (!has_ends(row_.fields)) {
      throw Error(Failure::kInput,
                  "a graph is Nav2's GeoJSON, or a table of edges whose header has "
                  "from,to,from_x,from_y,to_x,to_y");
    }
    for (std::size_t column = 0; column < row_.fields.size(); ++column) {
      const std::string& field = row_.fields[column];
      // Data frames are saved with their row numbers under no title.
      if (column == 0 && field.empty()) continue;
      const Title title(field);
      const auto* known = std::ranges::find(kEdgeTitles, title.key,
                                            [](std::string_view name) { return Title(name).key; });
      if (known == kEdgeTitles.end() || !among({"", "m"}, title.unit)) {
        throw Error(Failure::kInput, fmt::format("the column {} is none of {}; rename or remove it",
                                                 excerpt(field), fmt::join(kEdgeTitles, ", ")));
      }
      if (!columns_.emplace(*known, column).second)
        throw Error(Failure::kInput, fmt::format("it has two columns {}; keep one", *known));
    }
    column_count_ = row_.fields.size();
  }

  std::string_view field(std::string_view title) const {
    const auto column = columns_.find(title);
    if (column == columns_.end() || column->second >= row_.fields.size()) return "";
    return row_.fields[column->second];
  }

  /// None for an empty field, and NaN for one that is no number.
  std::optional<double> number(std::string_view title) {
    if (field(title).empty()) return std::nullopt;
    const std::optional<double> value = parse_number(field(title));
    if (value) marks_.add(field(title), row_.line);
    return value.value_or(NAN);
  }

  std::int64_t take_end(const std::string& end) {
    const std::int64_t id = checked_id(number(end).value_or(NAN), end);
    TableNode& node = nodes_.try_emplace(id, TableNode{.line = row_.line}).first->second;
    const std::optional<double> x = number(end + "_x");
    const std::optional<double> y = number(end + "_y");
    if (!x && !y) return id;
    const Point at = checked_position(x.value_or(NAN), y.value_or(NAN), number(end + "_z"), map_);
    if (!node.position) node = {at, row_.line};
    if (distance(at, *node.position) <= kTableRoundingM) return id;
    throw Error(Failure::kInput,
                fmt::format("node {} lies {:.3g} m from where line {} has it; give it one place, "
                            "or leave its coordinates empty in all rows but one",
                            id, distance(at, *node.position), node.line));
  }

  bool is_one_way() const {
    const std::string word = lower_case(field("one_way"));
    if (among({"1", "1.0", "true", "yes"}, word)) return true;
    if (among({"", "0", "0.0", "false", "no"}, word)) return false;
    throw Error(Failure::kInput,
                fmt::format("its one_way is {}; give 1 for one way, or 0", excerpt(word)));
  }

  void take_row() {
    if (row_.fields.size() > column_count_) {
      throw Error(Failure::kInput,
                  "it has more fields than the header has titles; give each column a title");
    }
    const std::int64_t from = take_end("from");
    const std::int64_t to = take_end("to");
    const auto add = [&](std::int64_t start, std::int64_t end, std::string_view id_title) {
      const std::optional<double> id = number(id_title);
      ends_.emplace_back(start, end);
      edges_.push_back({.id = id ? checked_id(*id, id_title) : kNoId,
                        .speed_limit = checked_speed_limit(number("speed_limit").value_or(0)),
                        .penalty = checked_penalty(number("penalty").value_or(0))});
    };
    add(from, to, "id");
    if (!is_one_way() && from != to) add(to, from, "back_id");
  }

  /// A table has no list of nodes, so they go by their numbers, as in the roadmap that it is of.
  GivenGraph number_the_nodes() {
    GivenGraph graph{.edges = std::move(edges_)};
    for (auto& [id, node] : nodes_) {
      if (!node.position)
        reject_line(node.line, fmt::format("no row says where node {} lies; give its x and y", id));
      node.index = static_cast<std::int32_t>(graph.nodes.size());
      graph.nodes.push_back({id, *node.position});
    }
    for (std::size_t k = 0; k < ends_.size(); ++k)
      graph.edges[k].ends = {nodes_[ends_[k].first].index, nodes_[ends_[k].second].index};
    return graph;
  }

  const Map& map_;
  Records records_;
  DecimalMarks marks_;
  Record row_;
  std::map<std::string_view, std::size_t> columns_;
  std::size_t column_count_ = 0;
  std::map<std::int64_t, TableNode> nodes_;
  std::vector<GivenGraph::Edge> edges_;
  std::vector<std::pair<std::int64_t, std::int64_t>> ends_;  ///< The ids of each edge's nodes.
};

}  // namespace

GivenGraph parse_edge_table(std::string_view text, const Map& map, const Monitor& monitor) {
  return EdgeTableReader(text, map).read(monitor);
}

}  // namespace prm

#include "io/text/yaml.hpp"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

#include "io/text/fields.hpp"
#include "io/text/given_point.hpp"
#include "io/text/records.hpp"
#include "io/text/text_file.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

/// Whether a no-break space, as copied from a web page, stands where YAML needs a plain one.
bool has_no_break_space(std::string_view line) {
  const std::string code =
      ':' + std::string(line.substr(std::min(line.size(), line.find_first_not_of(" -"))));
  return std::ranges::any_of(
      std::array{"\u00A0", "\u2007", "\u202F"}, [&](const std::string& space) {
        return std::min({code.find(':' + space), code.find(space + ':'), code.find(space + '#')}) <
               code.find('#');
      });
}

/// An entry as a table's row, with the keys that lead to each value as its title.
struct Row {
  explicit Row(const YAML::Node& entry) : line(entry.Mark().line + 1) { add(entry, "", 0); }

  void add(const YAML::Node& node, const std::string& title, int depth) {
    // Aliases can make a few lines endless.
    if (++nodes > 1000 || depth > limits::kNesting) return;
    if (node.IsScalar()) {
      titles.emplace_back(trim(title));
      values.emplace_back(trim(node.Scalar()));
    } else if (node.IsMap()) {
      for (const auto& member : node) {
        check_not_decimals(member.first, member.second);
        add(member.second, title + ' ' + member.first.Scalar(), depth + 1);
      }
    } else if (node.size() == 2 || node.size() == 3 || node.size() == 7) {
      // Seven numbers are a position and a quaternion.
      for (std::size_t axis = 0;
           axis < std::min<std::size_t>(node.size(), 3) && parse_number(node[axis].Scalar());
           ++axis) {
        if (axis == 2) bare_thirds.push_back(titles.size());
        add(node[axis], title + ' ' + "xyz"[axis], depth + 1);
      }
    }
  }

  /// To YAML, {x: 1,5} has an x of 1, and a key 5 without a value.
  void check_not_decimals(const YAML::Node& key, const YAML::Node& value) const {
    if (!value.IsNull() || !parse_number(key.Scalar())) return;
    reject_line(line, fmt::format("a comma cuts {} off its number; use decimal points, and no "
                                  "thousands separators",
                                  excerpt(key.Scalar())));
  }

  double number(std::size_t column, DecimalMarks& marks) const {
    const double value = parse_number(values[column]).value_or(NAN);
    marks.add(values[column], line);
    if (std::isfinite(value)) return value;
    reject_line(line, fmt::format("{} is {}; it must be a finite number", excerpt(titles[column]),
                                  excerpt(values[column])));
  }

  std::int64_t line;
  std::vector<std::string> titles;
  std::vector<std::string> values;
  std::vector<std::size_t> bare_thirds;  ///< The columns that are the third number of a list.
  int nodes = 0;
};

/// What a key such as "waypoints" holds, at any depth, or else the only list.
YAML::Node list_in(const YAML::Node& node, int depth = 0) {
  if (!node.IsMap() || depth > limits::kNesting) return node;
  constexpr std::string_view kLists[] = {"waypoints", "points", "poses",
                                         "goals",     "nodes",  "locations",
                                         "stations",  "stops",  "ros__parameters"};
  std::optional<YAML::Node> found;
  for (const auto& member : node) {
    const YAML::Node& value = member.second;
    const bool holds_entries =
        value.size() > 0 &&
        (value.IsSequence() ? !value[0].IsScalar() : value["ros__parameters"].IsDefined());
    const bool is_list = std::ranges::count(kLists, lower_case(member.first.Scalar())) > 0;
    if (!is_list && !(node.size() == 1 && holds_entries)) continue;
    if (found && value.size() > 0) {
      reject_line(member.first.Mark().line + 1,
                  fmt::format("{} is a second list of points; join the two, or rename its key",
                              excerpt(member.first.Scalar())));
    }
    if (!found) found.emplace(list_in(value, depth + 1));
  }
  return found.value_or(node);
}

/// yaml-cpp finds empty documents without end at a stray comma. This refuses a document that starts
/// where the last one did.
class ProgressCheck : public YAML::EventHandler {
 public:
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(last_start_, mark.pos) == mark.pos)
      throw YAML::ParserException(mark, "a stray character");
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& /*mark*/, YAML::anchor_t /*anchor*/) override {}
  void OnAlias(const YAML::Mark& /*mark*/, YAML::anchor_t /*anchor*/) override {}
  void OnScalar(const YAML::Mark& /*mark*/, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                const std::string& /*value*/) override {}
  void OnSequenceStart(const YAML::Mark& /*mark*/, const std::string& /*tag*/,
                       YAML::anchor_t /*anchor*/, YAML::EmitterStyle::value /*style*/) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(const YAML::Mark& /*mark*/, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                  YAML::EmitterStyle::value /*style*/) override {}
  void OnMapEnd() override {}

 private:
  int last_start_ = -1;
};

std::vector<YAML::Node> documents_in(const std::string& text) {
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  for (ProgressCheck check; parser.HandleNextDocument(check);) {
  }
  return YAML::LoadAll(text);
}

}  // namespace

YAML::Node parse_yaml(std::string_view text) {
  std::string plain;  // yaml-cpp does not take a lone CR as a line's end.
  for (Lines lines(text); const auto line = lines.next(); plain += '\n') {
    if (trim(*line).empty()) continue;
    if (has_no_break_space(*line)) {
      reject_line(
          lines.number(),
          "it has a non-breaking space where YAML needs a plain one; type the line's spaces again");
    }
    plain += *line;
  }
  try {
    std::vector<YAML::Node> documents;
    for (const YAML::Node& document : documents_in(plain)) {
      if (!document.IsNull()) documents.push_back(document);
    }
    if (documents.size() <= 1) return documents.empty() ? YAML::Node() : documents.front();
    reject_line(documents[1].Mark().line + 1,
                "a second YAML document begins here; join them into one, without the ---");
  } catch (const YAML::Exception& error) {
    reject_line(error.mark.line + 1, fmt::format("it is not valid YAML: {}", excerpt(error.msg)));
  }
}

void visit_yaml_points(const YAML::Node& root, const Map& map, const Monitor& monitor,
                       const RowVisitor& on_row) {
  constexpr std::string_view kExample =
      "list them under 'waypoints:', as '- {name: dock, x: 1.5, y: 2}'";
  const YAML::Node list = list_in(root);
  if (list.size() == 0) throw Error(Failure::kInput, fmt::format("it has no points; {}", kExample));
  RowPlacer placer(TableKind::kPoints, map, monitor, on_row,
                   "name the keys lat and lon for degrees, or x_m and y_m for metres");
  DecimalMarks marks(',');
  for (const auto& entry : list) {
    monitor.check();
    const Row row(list.IsMap() ? entry.second : entry);
    const Columns columns =
        columns_named(row.titles, TableKind::kPoints, map.extent().nz == 1, row.line);
    if (!columns.complete(TableKind::kPoints))
      reject_line(row.line, fmt::format("this is no point with x and y; {}", kExample));
    GivenRow given{{.line = row.line, .name = list.IsMap() ? entry.first.Scalar() : ""}};
    given.points[0] = {row.number(*columns.coordinates[0], marks),
                       row.number(*columns.coordinates[1], marks)};
    if (const std::optional<std::size_t> z = columns.coordinates[2]) {
      given.points[0].z = row.number(*z, marks);
      given.has_bare_third = std::ranges::count(row.bare_thirds, *z) > 0;
    }
    given.describe(columns, row.values);
    given.heading_style.is_from_ros = true;
    given.name = decode_text(given.name);  // An escape can make any byte.
    placer.add(std::move(given));
  }
  marks.finish();
  placer.flush();
}

}  // namespace prm

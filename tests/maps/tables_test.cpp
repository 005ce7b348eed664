#include "io/maps/read_nodes.hpp"
#include "io/text/points.hpp"
#include "io/text/queries.hpp"
#include "kernels/model/limits.hpp"
#include "tests/maps/maps_support.hpp"

namespace prm {
namespace {

class Tables : public InputTest {
 protected:
  std::vector<Waypoint> waypoints(std::string_view text) {
    return read_waypoints(scratch.write("t.csv", text), flat, monitor);
  }
  std::vector<Point> points(std::string_view text) {
    return read_nodes(scratch.write("t.csv", text), flat, monitor).points;
  }
  /// Each query's start, then its goal.
  std::vector<Point> ends(std::string_view text) {
    std::vector<Point> result;
    for (const auto& [start, goal] : parse_queries(text, flat, monitor).queries) {
      result.insert(result.end(), {start, goal});
    }
    return result;
  }

  Map flat = scenes::map_of(BitGrid({4, 4, 1}));
  Map solid = scenes::map_of(BitGrid({4, 4, 4}));
};

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST_F(Tables, EveryWayToSaveATableGivesTheSamePoints) {
  for (const std::string& text : std::vector<std::string>{
           "1.5,-2\n3,4.25",
           "1.5, -2, 0\r\n\r\n+3, 425e-2, 0\r\n\x1A",
           "x,y\r1.5,-2\r3,4.25\r",
           "\xEF\xBB\xBFx,y,z\n1.5,-2,\n,,\n3,4.25,0\n",
           "1.5\t\u22122\n3\t4.25\n",
           "  1.5   -2\n  3     4.25\n",
           "1,5;-2\n3;4,25\n",
           "1,5 -2\n3 4,25\n",
           "sep=;\nX (m);Y (m)\n1,5;-2\n3;4,25\n",
           "\"1,5\",\"-2\"\n\"3\",\"4,25\"\n",
           "Points of floor 2, May 2024\n\ny,x\n-2,1.5\n4.25,3\n",
           "Plan of floor 2\n1.5 -2\n3 4.25\n",
           "N_2056,E_2056\n-2,1.5\n4.25,3\n",
           "# y x\n-2,1.5\n# 9,9\n4.25,3\n",
           "# x and y in metres\n1.5,-2\n3,4.25\n",
           ",x,y,yaw\n0,1.5,-2,9\n,x,y,yaw\n1,3,4.25,9\n",
           "x,note,y\n1.5,\"two\nlines\",-2\n3,,4.25\n",
           utf16(u"\uFEFFx\ty\r\n1.5\t-2\r\n3\t4.25\r\n", false),
           utf16(u"\uFEFF1.5,-2\n3,4.25", true),
       }) {
    SCOPED_TRACE(text);
    EXPECT_EQ(points(text), (std::vector<Point>{{1.5, -2, 0}, {3, 4.25, 0}}));
    EXPECT_EQ(warnings, "");
  }
}

TEST_F(Tables, NamesAreKeptAsUtf8) {
  for (const char* text : {"Küche 2,1,2\n", "1;2;K\374che 2\n", "id,x,y,name\n7,1,2,Küche 2\n",
                           "\"Küche 2\" 1 2\n", "Küche 2\t1\t2\n"}) {
    EXPECT_EQ(waypoints(text), (std::vector<Waypoint>{{{1, 2, 0}, "Küche 2"}})) << text;
  }
  EXPECT_EQ(waypoints("name,x,y\n\"a, \"\"b\"\"\",1,2\n101,3,4"),
            (std::vector<Waypoint>{{{1, 2, 0}, "a, \"b\""}, {{3, 4, 0}, "101"}}));
  EXPECT_EQ(waypoints("main door 1 2\ndock 3 4")[0].name, "main door");
}

TEST_F(Tables, WhatIsWrongOrAmbiguousIsRefusedWithItsLine) {
  for (const auto& [text, message] : std::vector<std::pair<const char*, const char*>>{
           {"", "no rows"},
           {"1,2,3,4\n", "line 1: '1,2,3,4' has 4 numbers"},
           {"1,abc\n3,4\n", "line 1"},
           {"1;2\n3,4\n5,6\n", "line 1"},
           {"1,2\n\n3,4,5\n", "line 3"},
           {"1,2,3\n1,,3\n", "line 2"},
           {"a,1,2\n7,3,4\n", "line 2"},
           {"1,2\nTotal\n", "line 2"},
           {"x,y\n1,5,2,5\n", "line 2: '1,5,2,5' has 4 fields"},
           {"x,y\n1,2\n3\n", "line 3: column 2"},
           {"x,y\n1,2\nnan,4\n", "line 3: column 1 holds 'nan'"},
           {"x,y\n1,2\n3 m,4\n", "line 3: column 1 holds '3 m'"},
           {"x;y\n1,5;2\n1.234;3\n", "line 3: '1.234' and line 2's '1,5'"},
           {"1.234;950\n", "line 1: '1.234' may have"},
           {"1,234\t2,500\n", "line 1: '1,234' may have"},
           {"x (mm),y (mm)\n1,2\n", "line 1: the column 'x (mm)' is in mm"},
           {"lat,lon\n1,2\n", "line 2: latitude"},
           {"x,y,x\n1,2,3\n", "line 1: the columns"},
           {"y,speed\n1,2\n", "line 1: the header"},
           {"left,forward\n1,2\n", "line 1: the header"},
           {"x,y,theta\n", "line 1: no rows follow this header"},
           {"x,y\n#DIV/0!,2\n3,4\n", "line 2: column 1 holds '#DIV/0!'"},
           {"1,2\n#N/A,4\n", "line 2"},
           {"1,2\n\"3,4\n", "line 2: a quote"},
           {"\xFF\xFE\x01", "not text"},
       }) {
    SCOPED_TRACE(text);
    const std::string input = text;
    EXPECT_THAT(message_of(Failure::kInput, [&] { points(input); }),
                AllOf(HasSubstr("t.csv: "), HasSubstr(message)));
  }
}

TEST_F(Tables, SkippedLinesAndUnknownHeadersAreTold) {
  EXPECT_EQ(points("My points\nA,B\n1,2\n"), (std::vector<Point>{{1, 2, 0}}));
  EXPECT_THAT(notes, HasSubstr("line 1, 'My points', is taken as a title"));
  EXPECT_THAT(warnings, HasSubstr("'A,B' on line 2"));
  EXPECT_EQ(points("a,1,2\n#2,3,4\nTotal,1,2").size(), 2);
  EXPECT_THAT(notes, HasSubstr("line 2 is a comment"));
  EXPECT_THAT(warnings, HasSubstr("line 3"));
}

TEST_F(Tables, AFirstRowWithUnitsIsNoTitle) {
  for (const char* text : {"x,y\n1.5m,-2m\n3,4", "x,y\n1.5m,-2m\n3m,4m", "#\n1.5m,.2m\n3,4"}) {
    EXPECT_THAT(message_of(Failure::kInput, [&] { points(text); }),
                AllOf(HasSubstr("line 2"), HasSubstr("1.5m")));
  }
  EXPECT_EQ(points("x,y\nm,m\n3,4"), (std::vector<Point>{{3, 4, 0}}));
}

TEST_F(Tables, RowsKnowTheirLines) {
  const NodeList nodes = read_nodes(scratch.write("n.csv", "x,y\n\n1,2\n\n3,4\n"), flat);
  EXPECT_THAT(nodes.describe(1), HasSubstr("n.csv, line 5"));
}

TEST_F(Tables, APointWithoutZLiesAtAFlatMapsMiddleHeight) {
  flat.geometry = Geometry({1, 1, 2}, {0, 0, 10});
  EXPECT_EQ(points("1,2"), (std::vector<Point>{{1, 2, 11}}));
  EXPECT_EQ(parse_point("1,-2", "--from", flat), (Point{1, -2, 11}));
  EXPECT_THAT(message_of(Failure::kUsage, [&] { parse_point("1,2", "--to", solid); }),
              HasSubstr("3D"));
  EXPECT_THAT(message_of(Failure::kInput, [&] { parse_query("1,2,3,4", solid); }), HasSubstr("3D"));
}

TEST_F(Tables, APointOnTheCommandLineIsTwoOrThreeFiniteNumbers) {
  EXPECT_EQ(parse_point("1e1, 2,-3.5", "--from", solid), (Point{10, 2, -3.5}));
  for (const char* text : {"", "1", "1,2,3,4", "nan,1", "1,inf", "1,,2", "1;2", "1,2x"}) {
    EXPECT_THAT(message_of(Failure::kUsage, [&] { parse_point(text, "--from"); }),
                HasSubstr("--from"));
  }
}

TEST_F(Tables, TooManyWaypointsArePastTheLimit) {
  std::string text;
  for (int row = 0; row < limits::kWaypoints; ++row) text += "1,2\n";
  EXPECT_EQ(waypoints(text).size(), limits::kWaypoints);
  EXPECT_THAT(message_of(Failure::kLimit, [&] { waypoints(text + "1,2"); }), HasSubstr("1024"));
}

TEST_F(Tables, QueriesComeAsTablesOrScenarios) {
  for (const char* text : {"1,2,3,0", "1 2 0 3 0 0", "Goal X;Goal Y;Start X;Start Y\n3;0;1;2",
                           "id,x1,y1,x2,y2\n9,1,2,3,0", "version 1\n1,2,3,0",
                           "version 1\n7\tmy maps/a.map\t4\t4\t1\t2\t3\t0\t2.5\n",
                           "version 1\na.3dmap\n1 2 0 3 0 0 2.5 1.01\n"}) {
    EXPECT_EQ(ends(text), (std::vector<Point>{{1, 2, 0}, {3, 0, 0}})) << text;
  }
  EXPECT_EQ(warnings, "");
  EXPECT_THAT(parse_queries("version 1\na\n1 2 0 3 0 0 2.5 1\n", solid).optimum_m,
              ElementsAre(2.5));
  EXPECT_THAT(parse_queries("version 1\n0 a 9 9 1 2 3 0 2.5\n", flat, monitor).optimum_m,
              ElementsAre(2.5));
  EXPECT_THAT(warnings, HasSubstr("9 x 9"));
  EXPECT_THAT(
      message_of(Failure::kInput, [&] { ends("version 1\n0 a 4 4 1 2 3 0 2.5\n0 a 4 4 1"); }),
      HasSubstr("line 3"));
}

TEST_F(Tables, ALineOfStandardInputIsOneQuery) {
  EXPECT_EQ(parse_query("1,2,3,4,5,6\r", solid).goal, (Point{4, 5, 6}));
  for (const char* line :
       {"", "hello", "1,2,3", "1,2,3,4,5", "1,2,nan,4", "1,2,3,4,5,6,7", "1,2,3,4,x"}) {
    EXPECT_FALSE(message_of(Failure::kInput, [&] { parse_query(line, flat); }).starts_with("line"))
        << line;
  }
}

}  // namespace
}  // namespace prm

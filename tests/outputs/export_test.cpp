// What the exports hold is tested from Python, with independent readers.

#include "io/export/export.hpp"

#include <gmock/gmock.h>

#include "io/export/names.hpp"
#include "tests/outputs/faults.hpp"
#include "tests/outputs/samples.hpp"
#include "tests/support/scratch.hpp"

namespace prm {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

struct Target {
  const char* name;
  ExportOptions options;
};

std::vector<Target> targets() {
  return {{"out.mat"},
          {"out.mat", {.largest_v7_variable = 0}},
          {"out.csv"},
          {"out.graphml"},
          {"out.ply"}};
}

TEST(Export, AFullDiskKeepsTheOldFile) {
  for (const Target& target : targets()) {
    const Scratch folder;
    const fs::path output = folder / target.name;
    write_sample(full_sample(), folder / "a.h5");
    export_roadmap(folder / "a.h5", output, target.options);
    const std::string old = contents_of(output);
    for (const std::size_t bytes : {0UL, 200UL, old.size() / 4, old.size() / 2, old.size() - 1}) {
      EXPECT_THAT(message_of(Failure::kRuntime,
                             [&] {
                               const FileSizeLimit limit(bytes);
                               export_roadmap(folder / "a.h5", output, target.options);
                             }),
                  HasSubstr(output.string() + ": cannot write"));
    }
    EXPECT_TRUE(contents_of(output) == old);
    EXPECT_THAT(names_in(folder.path()), ElementsAre("a.h5", target.name));
  }
}

TEST(Export, AFaultFoundAfterTheLastRowLeavesNothing) {
  const Scratch folder;
  Sample sample = full_sample();
  sample.roadmap.contents.graph = false;
  sample.collisions[5] ^= 1;
  write_sample(sample, folder / "a.h5");
  for (const Target& target : targets()) {
    message_of(Failure::kInput,
               [&] { export_roadmap(folder / "a.h5", folder / target.name, target.options); });
  }
  EXPECT_THAT(names_in(folder.path()), ElementsAre("a.h5"));
}

TEST(Export, RefusesWhatItCannotDo) {
  const Scratch folder;
  const fs::path roadmap = folder / "roadmap.mat";
  write_sample(full_sample(), roadmap);
  const auto refusal = [&](Failure failure, const char* name, const ExportOptions& options = {}) {
    return message_of(failure, [&] { export_roadmap(roadmap, folder / name, options); });
  };
  EXPECT_THAT(refusal(Failure::kUsage, "out.xls"), HasSubstr(".graphml"));
  EXPECT_THAT(refusal(Failure::kUsage, "out.ply", {CsvTable::kTour}), HasSubstr("only a .csv"));
  EXPECT_THAT(refusal(Failure::kUsage, "roadmap.mat"), HasSubstr("is the input"));
  EXPECT_THAT(refusal(Failure::kInput, "out.GeoJSON"), HasSubstr("2 layers"));
}

TEST(Export, PlannedRoutesKeepTheirPlaceInTheList) {
  const Scratch folder;
  const std::vector<Route> routes{{.status = RouteStatus::kGoalBlocked},
                                  {.points = {{0.1, -2, 0}, {3.1, 2, 0}}, .length_m = 5}};
  RoutesCsv table(folder / "routes.csv", {}, {});
  for (const Route& route : routes) table.add(route);
  table.commit();
  EXPECT_EQ(contents_of(folder / "routes.csv"),
            "query,status,length,x,y,z\n1,goal_blocked,,,,\n2,ok,5,0.1,-2,0\n2,ok,5,3.1,2,0\n");
}

TEST(Names, NeverStartAFormula) {
  EXPECT_EQ(csv_text("a-1, \"b\""), R"("a-1, ""b""")");
  EXPECT_EQ(csv_text("=1+1"), R"("'=1+1")");
  EXPECT_EQ(csv_text(" @x"), R"(" '@x")");
  EXPECT_EQ(csv_text("a;+1\n-2"), "\"a;'+1\n'-2\"");
}

TEST(Names, BadBytesAreReplaced) {
  EXPECT_EQ(xml_text("<\x01\u00e9\uFFFF"), "&#60;\uFFFD\u00e9\uFFFD");
  EXPECT_EQ(xml_text("\xE9t\xC3"), "\uFFFDt\uFFFD");
  EXPECT_EQ(xml_text("\xC0\xBC"), "\uFFFD\uFFFD");            // A long form of '<'.
  EXPECT_EQ(xml_text("\xED\xA0\x80"), "\uFFFD\uFFFD\uFFFD");  // A surrogate.
  EXPECT_TRUE(matlab_text("\u6771\U0001F681") == u"\u6771\uFFFD");
}

}  // namespace
}  // namespace prm

#include <gmock/gmock.h>

#include "tests/api/handles.hpp"
#include "tests/support/scratch.hpp"

namespace prm::handles {
namespace {

/// A picture whose black cells are free, under a name that a roadmap could have too.
class ApiProvenance : public testing::Test {
 protected:
  static constexpr std::string_view kPicture = "P2 3 2 255\n0 0 0\n0 255 0\n";

  Handle<prm_map> load(const Keys& keys) const {
    return make(prm_map_destroy, prm_map_load, workers.get(), picture.c_str(), options(keys).get());
  }

  Scratch scratch;
  std::string picture = scratch.write("floor", kPicture);
  Keys reading{{"resolution", "1"}, {"free-value", "0"}};
  Handle<prm_context> workers = context();
};

TEST_F(ApiProvenance, NoOutputReplacesASource) {
  const std::string table = scratch.write("stops.csv", "x,y\n0.5,0.5\n");
  const auto site = make(prm_map_destroy, prm_map_with_waypoints, workers.get(),
                         load(reading).get(), table.c_str(), nullptr);
  const auto roadmap = build(workers.get(), site.get(), {{"nodes", "3"}});
  EXPECT_EQ(prm_roadmap_save(roadmap.get(), picture.c_str()), PRM_ERROR_USAGE);
  EXPECT_EQ(contents_of(picture), kPicture);
  EXPECT_EQ(prm_roadmap_save(roadmap.get(), (scratch / "a.pgm").c_str()), PRM_ERROR_USAGE);

  const std::string file = scratch / "roadmap.h5";
  expect_ok(prm_roadmap_save(roadmap.get(), file.c_str()));
  EXPECT_EQ(prm_export(workers.get(), file.c_str(), table.c_str(), nullptr), PRM_ERROR_USAGE);
  EXPECT_THAT(prm_last_error(), testing::HasSubstr("stops.csv is a source"));
}

TEST_F(ApiProvenance, ANewMapNeedsTheOptionsOfTheOld) {
  const auto roadmap = build(workers.get(), load(reading).get(), {{"nodes", "3"}});
  const auto update_with = [&](const Keys& keys) {
    const auto change = make(prm_change_destroy, prm_change_create);
    expect_ok(prm_change_map(change.get(), load(keys).get()));
    prm_roadmap* updated = nullptr;
    const prm_status status = prm_update(roadmap.get(), change.get(), &updated, nullptr);
    prm_roadmap_destroy(updated);
    return status;
  };
  EXPECT_EQ(update_with(reading), PRM_OK);
  EXPECT_EQ(update_with({{"resolution", "1"}}), PRM_ERROR_INPUT);
  EXPECT_THAT(prm_last_error(), testing::HasSubstr("--free-value 0"));
}

}  // namespace
}  // namespace prm::handles

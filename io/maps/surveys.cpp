// Recognises the files that prm-survey turns into maps, to say so. None of them is read here.
#include <algorithm>

#include "io/maps/arrays/values.hpp"
#include "io/maps/formats.hpp"
#include "io/text/fields.hpp"

namespace prm {
namespace {

using namespace std::string_view_literals;

constexpr std::pair<std::string_view, std::string_view> kSurveyStarts[] = {
    {"LASF", "a LAS point cloud"},
    {"# .PCD", "a PCD point cloud"},
    {"ply\n", "a PLY file"},
    {"ply\r", "a PLY file"},
    {"glTF", "a mesh"},
    {"ncols", "a grid of heights"},
    {"NCOLS", "a grid of heights"}};

constexpr std::pair<std::string_view, std::string_view> kSurveyEndings[] = {
    {".pcd", "a PCD point cloud"},
    {".xyz", "a point cloud"},
    {".pts", "a point cloud"},
    {".obj", "a mesh"},
    {".stl", "a mesh"},
    {".off", "a mesh"},
    {".gltf", "a mesh"}};

/// Whether it is a TIFF whose first directory has a tag that places it on the ground.
bool is_geotiff(const InputFile& file, std::string_view head) {
  constexpr std::uint16_t kPlacingTags[] = {33550, 33922, 34264, 34735};
  const bool big_endian = head.starts_with("MM\0"sv);
  const bool wide = head.starts_with("II+\0"sv) || head.starts_with("MM\0+"sv);  // BigTIFF
  if (!wide && !head.starts_with("II*\0"sv) && !head.starts_with("MM\0*"sv)) return false;

  const auto number = [&]<class T>(T, std::uint64_t offset) -> std::uint64_t {
    const std::string bytes = offset < file.size() ? file.bytes(offset, sizeof(T)) : "";
    return bytes.size() == sizeof(T) ? load<T>(bytes.data(), big_endian) : 0;
  };
  const std::uint64_t directory = wide ? number(std::uint64_t{}, 8) : number(std::uint32_t{}, 4);
  const std::uint64_t entries =
      wide ? number(std::uint64_t{}, directory) : number(std::uint16_t{}, directory);
  for (std::uint64_t entry = 0; entry < std::min<std::uint64_t>(entries, 1000); ++entry) {
    const std::uint64_t offset = directory + (wide ? 8 + 20 * entry : 2 + 12 * entry);
    if (std::ranges::count(kPlacingTags, number(std::uint16_t{}, offset)) > 0) return true;
  }
  return false;
}

std::string_view survey_kind(const InputFile& file, std::string_view head) {
  for (const auto& [start, kind] : kSurveyStarts) {
    if (head.starts_with(start)) return kind;
  }
  for (const auto& [ending, kind] : kSurveyEndings) {
    if (!head.empty() && lower_case(file.path().extension().string()) == ending) return kind;
  }
  return is_geotiff(file, head) ? "a GeoTIFF" : "";
}

}  // namespace

void check_not_survey(const InputFile& file, std::string_view head) {
  const std::string_view kind = survey_kind(file, head);
  if (kind.empty()) return;
  throw Error(Failure::kInput, "it is " + std::string(kind) +
                                   "; make a map of it with `prm-survey FILE -o MAP.h5`, which "
                                   "comes with `pip install \"prm-planner[survey]\"`");
}

}  // namespace prm

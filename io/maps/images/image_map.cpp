#include "io/maps/images/image_map.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/maps/arrays/array_cells.hpp"
#include "io/maps/images/image.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

using Mode = GreyRule::Mode;

/// What map savers write for space that was never seen.
constexpr std::uint32_t kUnknownGrey = 205;

Occupancy blocked_if(bool blocked) {
  return blocked ? Occupancy::kBlocked : Occupancy::kFree;
}

Occupancy occupancy_of(float grey, const GreyRule& rule, const MapOverrides& overrides) {
  if (overrides.free_value) return blocked_if(std::round(grey) != *overrides.free_value);
  if (rule.mode == Mode::kRaw) {
    if (std::round(grey) > 100) return Occupancy::kUnknown;
    return blocked_if(std::round(grey) > overrides.threshold.value_or(0));
  }
  const float p = rule.negate ? grey / 255 : 1 - grey / 255;
  if (overrides.threshold)
    return blocked_if(p > static_cast<float>(std::clamp(*overrides.threshold, -1.0, 1.0)));
  if (p <= rule.free_thresh) return Occupancy::kFree;
  return p >= rule.occupied_thresh || rule.mode == Mode::kScale ? Occupancy::kBlocked
                                                                : Occupancy::kUnknown;
}

std::string describe(const GreyRule& rule, const MapOverrides& overrides) {
  if (overrides.free_value) {
    return fmt::format("grey {} is free, any other blocked", *overrides.free_value);
  }
  if (rule.mode == Mode::kRaw) {
    return fmt::format("grey up to {} is free, above that to 100 blocked, else unknown",
                       overrides.threshold.value_or(0));
  }
  const std::string_view p = rule.negate ? "p = grey/255" : "p = 1 - grey/255";
  if (overrides.threshold || rule.mode == Mode::kScale) {
    return fmt::format("{} is free up to {:g}, else blocked", p,
                       overrides.threshold.value_or(rule.free_thresh));
  }
  return fmt::format("{} is free up to {}, blocked from {}, else unknown", p, rule.free_thresh,
                     rule.occupied_thresh);
}

class CellSink : public ImageSink {
 public:
  CellSink(const GreyRule& rule, const MapRequest& request) : rule_(rule), request_(request) {}

  void begin(const ImageShape& shape) override {
    shape_ = shape;
    extent_ = limits::checked_extent(shape.width, shape.height, 1);
    request_.reserve(extent_);
    request_.reserve(shape.decoder_bytes);
    cells_.emplace(extent_.cells(), ValueRule{});
    row_.resize(extent_.nx);
    colours_ = shape.channels < 3 ? 1 : 3;
    for (std::uint32_t sum = 0; sum <= colours_ * shape.white; ++sum) {
      const auto grey = static_cast<float>(255.0 * sum / (colours_ * shape.white));
      by_sum_.push_back(occupancy_of(grey, rule_, request_.overrides));
    }
    seen_.resize(by_sum_.size());
  }

  void row(std::span<const std::uint16_t> samples) override {
    request_.monitor.check();
    const bool has_alpha = shape_.channels % 2 == 0;
    for (const std::uint16_t* pixel = samples.data(); Occupancy& cell : row_) {
      const std::uint32_t sum = colours_ == 1 ? pixel[0] : pixel[0] + pixel[1] + pixel[2];
      const bool opaque = !has_alpha || pixel[colours_] == shape_.white;
      cell = opaque ? by_sum_[sum] : Occupancy::kUnknown;
      if (opaque) seen_[sum] = 1;
      if (opaque && colours_ == 3) {
        // GraphicsMagick's weights for Rec. 601, in 1024ths.
        const std::uint32_t luma = (306 * pixel[0] + 601 * pixel[1] + 117 * pixel[2]) >> 10;
        otherwise_by_luma_ += by_sum_[std::size_t{3} * luma] != cell;
      }
      pixel += shape_.channels;
    }
    cells_->add({std::as_bytes(std::span(row_)).data(), {ElementType::kInt8}}, extent_.nx,
                rows_++ * extent_.nx);
  }

  Map finish() const {
    const std::uint32_t sum = kUnknownGrey * colours_ * shape_.white / 255;
    if (seen_[sum] != 0 && by_sum_[sum] == Occupancy::kFree) {
      request_.monitor.warn(
          "grey 205, which map savers write for unknown space, reads as free; if it is unknown, "
          "use free_thresh: 0.196");
    }
    if (otherwise_by_luma_ > 0 && !request_.overrides.threshold && !request_.overrides.free_value) {
      request_.monitor.warn(
          fmt::format("{} coloured pixels are classed differently by Nav2 from Jazzy on, which "
                      "weighs colours by luma where prm takes their mean; save the image in grey",
                      otherwise_by_luma_));
    }
    return cells_->arrange(extent_, {.reversed = {false, true, false}}, request_.pool,
                           request_.monitor);
  }

 private:
  const GreyRule& rule_;
  const MapRequest& request_;
  ImageShape shape_;
  Extent extent_;
  std::uint32_t colours_ = 1;
  /// Both by the sum of a pixel's colours.
  std::vector<Occupancy> by_sum_;
  std::vector<std::uint16_t> seen_;
  std::vector<Occupancy> row_;
  std::optional<ArrayCells> cells_;
  std::int64_t rows_ = 0;
  std::int64_t otherwise_by_luma_ = 0;
};

/// As Nav2's map server gives it.
std::int8_t value_of_grey(float grey, const GreyRule& rule) {
  const Occupancy occupancy = occupancy_of(grey, rule, {});
  if (occupancy != Occupancy::kBlocked) return occupancy == Occupancy::kFree ? 0 : -1;
  if (rule.mode == Mode::kRaw) return static_cast<std::int8_t>(std::round(grey));
  const float p = rule.negate ? grey / 255 : 1 - grey / 255;
  if (p >= rule.occupied_thresh) return 100;
  return static_cast<std::int8_t>(
      std::rint((p - rule.free_thresh) / (rule.occupied_thresh - rule.free_thresh) * 100));
}

class ValueSink : public ImageSink {
 public:
  ValueSink(const GreyRule& rule, const MapRequest& request) : rule_(rule), request_(request) {}

  void begin(const ImageShape& shape) override {
    shape_ = shape;
    mask.extent = limits::checked_extent(shape.width, shape.height, 1);
    request_.reserve(mask.extent);
    request_.reserve(shape.decoder_bytes + mask.extent.cells());
    mask.values.resize(mask.extent.cells());
  }

  void row(std::span<const std::uint16_t> samples) override {
    request_.monitor.check();
    const std::uint32_t colours = shape_.channels < 3 ? 1 : 3;
    const std::int64_t first = (mask.extent.ny - ++rows_) * mask.extent.nx;
    for (const std::uint16_t* pixel = samples.data();
         std::int8_t& value : std::span(mask.values).subspan(first, mask.extent.nx)) {
      const std::uint32_t sum = colours == 1 ? pixel[0] : pixel[0] + pixel[1] + pixel[2];
      const bool opaque = shape_.channels % 2 != 0 || pixel[colours] == shape_.white;
      const auto grey = static_cast<float>(255.0 * sum / (colours * shape_.white));
      value = opaque ? value_of_grey(grey, rule_) : std::int8_t{-1};
      pixel += shape_.channels;
    }
  }

  RosMask mask;

 private:
  const GreyRule& rule_;
  const MapRequest& request_;
  ImageShape shape_;
  std::int64_t rows_ = 0;
};

void decode_image(const InputFile& image, ImageSink& sink) {
  const std::string head = image.bytes(0, kHeadBytes);
  if (!is_image(head)) {
    check_not_lookalike(head);
    throw Error(Failure::kInput,
                "it is not a whole PNG, PGM, BMP or JPEG image; save it as one of them");
  }
  (is_png(head)   ? decode_png
   : is_pnm(head) ? decode_pnm
   : is_bmp(head) ? decode_bmp
                  : decode_jpeg)(image, sink);
}

}  // namespace

bool is_image(std::string_view head) {
  return is_png(head) || is_pnm(head) || is_bmp(head) || is_jpeg(head);
}

LoadedMap read_image_cells(const InputFile& image, const GreyRule& rule,
                           const MapRequest& request) {
  CellSink sink(rule, request);
  decode_image(image, sink);
  return {.map = sink.finish(), .values = describe(rule, request.overrides)};
}

RosMask read_image_values(const InputFile& image, const GreyRule& rule, const MapRequest& request) {
  ValueSink sink(rule, request);
  decode_image(image, sink);
  return std::move(sink.mask);
}

LoadedMap read_bare_image(const MapRequest& request) {
  if (request.overrides.resolution.empty()) {
    throw Error(Failure::kInput,
                "an image states no cell size; give --resolution, or the ROS YAML that names it");
  }
  LoadedMap loaded = read_image_cells(request.file, {}, request);
  if (request.overrides.origin.empty()) {
    request.monitor.note("the image's lower left corner is put at 0, 0; --origin moves it");
  }
  loaded.map.geometry = place({.origin = {0, 0}}, request);
  loaded.format = "image";
  return loaded;
}

}  // namespace prm

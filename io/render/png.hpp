#pragma once

#include <filesystem>

#include "io/render/canvas.hpp"
#include "kernels/base/monitor.hpp"

namespace prm {

void write_png(Canvas& canvas, const std::filesystem::path& output, const Monitor& monitor);

}  // namespace prm

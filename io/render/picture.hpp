#pragma once

#include "io/render/render.hpp"
#include "io/render/subject.hpp"

namespace prm {

/// Writes the view from above as a PNG. It has the planned routes or, without any, the tour.
void write_picture(const Subject& subject, const std::filesystem::path& output,
                   const PictureOptions& options, ThreadPool& threads, const Monitor& monitor);

}  // namespace prm

#pragma once

#include <optional>
#include <string>

#include "io/render/subject.hpp"
#include "kernels/base/monitor.hpp"
#include "kernels/base/thread_pool.hpp"

namespace prm {

/// One HTML page that shows the subject in 3D and needs no other file. It opens cut off above the
/// `top_layer`, or else below a roof. If cells must be merged to keep it small, the page and a
/// warning say so.
std::string scene_page(const Subject& subject, std::optional<std::int32_t> top_layer,
                       ThreadPool& threads, const Monitor& monitor);

}  // namespace prm

#pragma once

#include <string>
#include <vector>

namespace prm {

/// What `Sampling::sampler` may be; the default comes first.
std::vector<std::string> sampler_names();

}  // namespace prm

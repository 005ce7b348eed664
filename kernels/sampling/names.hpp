#pragma once

#include <string>
#include <vector>

namespace prm {

/// The names of the samplers, which `Sampling::sampler` may take; the default comes first.
std::vector<std::string> sampler_names();

}  // namespace prm

#pragma once

#include <vector>

#include "app/api/include/prm.h"
#include "config/settings/options.hpp"

struct prm_options {
  std::vector<prm::OptionValue> values;
};

namespace prm::api {

/// The defaults, for null.
Settings settings_of(const prm_options* options);

}  // namespace prm::api

#pragma once

#include "kernels/model/route.hpp"

struct prm_route {
  prm::Route route;
};

// export_v73 ROADMAP OUTPUT.mat takes the path that `prm export` takes only past 2 GB.

#include "io/export/export.hpp"

int main(int count, char** arguments) {
  if (count != 3) return 2;
  prm::export_roadmap(arguments[1], arguments[2], {.largest_v7_variable = 0});
  return 0;
}

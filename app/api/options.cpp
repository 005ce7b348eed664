#include "app/api/handles.hpp"

using namespace prm;
using namespace prm::api;

prm_status prm_options_create(prm_options** options) {
  return created(options, [] { return std::make_unique<prm_options>(); });
}

prm_status prm_options_set(prm_options* options, const char* key, const char* value) {
  return guarded([&] {
    std::vector<OptionValue>& values = required(options, "options")->values;
    const OptionValue given{required(key, "key"), required(value, "value"), key};
    Settings trial;
    apply_option(trial, given);
    if (!adds_up(given.key)) {
      std::erase_if(values, [&](const OptionValue& earlier) { return earlier.key == given.key; });
    }
    values.push_back(given);
  });
}

void prm_options_destroy(prm_options* options) {
  delete options;
}

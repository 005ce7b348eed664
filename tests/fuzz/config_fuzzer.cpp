// Any bytes, taken as a config file, must give settings or a one-line Error.

#include "config/settings/options.hpp"
#include "config/settings/toml.hpp"
#include "io/text/text_file.hpp"
#include "tests/fuzz/require.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace prm;
  tolerate_errors([&] {
    for (const ConfigEntry& entry : parse_toml(decode_text({data, data + size}), "prm.toml")) {
      Settings settings;
      tolerate_errors([&] { apply_option(settings, entry.value); });
    }
  });
  return 0;
}

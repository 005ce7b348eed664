#pragma once

#include <nanobind/nanobind.h>

#include <functional>
#include <initializer_list>
#include <optional>

#include "app/python/core/exit.hpp"
#include "app/python/core/process.hpp"
#include "config/settings/options.hpp"

namespace prm::python {

namespace nb = nanobind;

/// One call from Python: its keywords as settings, and a way to do its long work.
class Call {
 public:
  /// It takes `progress`, and the options with these keys or in these groups. Throws kUsage for any
  /// other keyword. The machine's options start from `runtime`.
  Call(const nb::dict& keywords, std::initializer_list<std::string_view> keys_or_groups,
       const RuntimeSettings& runtime = {});

  const Settings& settings() const { return settings_; }
  Context context() const { return context_for(settings_.runtime); }

  /// Returns `work(monitor)`, which must not touch Python. It gets a thread of its own, while this
  /// one, mostly without the GIL, passes on messages and runs signal handlers. If any of that
  /// raises an exception, the work is cancelled.
  template <class Work>
  auto run(const Work& work) const {
    using Result = decltype(work(Monitor{}));
    if constexpr (std::is_void_v<Result>) {
      supervise(work);
    } else {
      std::optional<Result> result;
      supervise([&](const Monitor& monitor) { result.emplace(work(monitor)); });
      return *std::move(result);
    }
  }

  /// The same for work that may call HDF5.
  template <class Work>
  auto run_with_files(const Work& work) const {
    return run([&](const Monitor& monitor) {
      const FileTurn turn(monitor);
      return work(monitor);
    });
  }

 private:
  void supervise(const std::function<void(const Monitor&)>& work) const;

  Settings settings_;
  nb::handle progress_ = nb::none();
};

/// An option's key as Python spells it.
std::string keyword_of(std::string_view key);

/// Text for Python. File names and the contents of files need not be UTF-8.
nb::str to_str(std::string_view text);

}  // namespace prm::python

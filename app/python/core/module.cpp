#include "app/pipeline/current_error.hpp"
#include "app/python/core/bindings.hpp"

namespace prm::python {
namespace {

const char* kind_of(Failure failure) {
  switch (failure) {
    case Failure::kUsage:
      return "usage";
    case Failure::kInput:
      return "input";
    case Failure::kLimit:
      return "limit";
    case Failure::kRuntime:
      return "system";
    default:
      return "device";
  }
}

void raise_in_python(const std::exception_ptr& thrown, void* /*payload*/) {
  sleep_if_python_has_ended();
  try {
    std::rethrow_exception(thrown);
  } catch (...) {
    const Error error = current_error();
    const nb::object exception = unless_python_ends([&] {
      return nb::module_::import_("prm._feedback")
          .attr("exception")(kind_of(error.failure()), to_str(error.what()));
    });
    PyErr_SetObject(exception.type().ptr(), exception.ptr());
  }
}

nb::list keywords_of(std::string_view group) {
  nb::list keywords;
  for (const Option& option : setting_options()) {
    if (group.empty() || option.group == group) keywords.append(keyword_of(option.key));
  }
  return keywords;
}

}  // namespace
}  // namespace prm::python

// NOLINTNEXTLINE(performance-unnecessary-value-param)
NB_MODULE(_core, module) {
  using namespace prm;
  using namespace prm::python;
  nb::set_leak_warnings(false);  // Python need not destroy what is left at its exit.
  nb::register_exception_translator(raise_in_python);

  module.attr("VERSION") = PRM_VERSION;
  module.attr("KEYWORDS") = keywords_of("");
  module.attr("MAP_KEYWORDS") = keywords_of(kMapGroup);
  module.attr("MACHINE_KEYWORDS") = keywords_of(kMachineGroup);
  module.def("before_fork", before_fork).def("after_fork", after_fork);
  module.def("before_exit", before_exit);

  bind_gpu(module);
  bind_map(module);
  nb::class_<HeldRoadmap> roadmap = bind_roadmap(module);
  bind_routes(module, roadmap);
}

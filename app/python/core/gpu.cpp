#include "app/python/core/bindings.hpp"
#include "app/python/core/exit.hpp"
#include "kernels/backend/gpu_arrays.hpp"

namespace prm::python {
namespace {

GpuMatrix matrix_on_gpu(std::size_t rows, std::size_t columns, bool has_floats) {
  GpuMatrix matrix{nullptr, rows, columns,
                   has_floats ? nb::dtype<float>() : nb::dtype<std::uint8_t>()};
  // This is too quick to need a thread that watches for Ctrl-C.
  std::atomic<bool> cancel = false;
  const WithoutGil released;
  const RunningWork work(cancel);
  with_cuda([&] { matrix.memory = allocate_on_gpu(rows * columns * matrix.type.bits / 8); });
  return matrix;
}

nb::object capsule_of(nb::handle_t<GpuMatrix> self) {
  const auto& [memory, rows, columns, type] = nb::cast<const GpuMatrix&>(self);
  return nb::ndarray<>(memory.get(), {rows, columns}, self, {}, type, nb::device::cuda::value)
      .cast(nb::rv_policy::reference);
}

}  // namespace

void bind_gpu(nb::module_& module) {
  nb::class_<GpuMatrix>(module, "GpuMatrix")
      .def_static("allocate", matrix_on_gpu)
      .def("capsule", capsule_of);
}

}  // namespace prm::python

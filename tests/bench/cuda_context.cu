// The least that any CUDA program does: the yardstick for a whole run of prm.

#include <cuda_runtime.h>

int main() {
  return cudaFree(nullptr) == cudaSuccess ? 0 : 1;
}

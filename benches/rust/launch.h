// Launches the kernels of examples/kernels on data that OpenMP has mapped, as a Rust host would.
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#ifdef RUST
#include "rust_kernels.h"

static inline struct rust_argument buffer(void *mapped, long length) {
  return (struct rust_argument){omp_get_mapped_ptr(mapped, omp_get_default_device()), length};
}

static inline struct rust_argument float_argument(float number) {
  struct rust_argument argument = {0};
  memcpy(&argument.value, &number, sizeof number);
  return argument;
}

// Gangs of 256 threads, enough for this many threads but no more than OpenMP's kernels get.
static inline struct rust_shape openmp_shape(long threads) {
  long gangs = (threads + 255) / 256, most = omp_get_max_teams() ? omp_get_max_teams() : 3200;
  return (struct rust_shape){.gangs = {gangs < most ? gangs : most, 1, 1}, .threads = 256};
}
#endif

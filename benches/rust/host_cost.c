// An empty kernel from C, after an upload of `size` bytes if UPLOAD is defined. The harness does the same
// through a Rust session.
#include "bench.h"
#include <stdlib.h>
#include <string.h>

void bench_main(long size) {
  char *bytes = memset(malloc(size), 1, size);
#pragma omp target data map(alloc : bytes[:size])
  while (bench_repeat()) {
#ifdef UPLOAD
#pragma omp target update to(bytes[:size])
#endif
#pragma omp target
    {}
  }
}

// A kernel that does nothing: what every launch costs.
#include "bench.h"

void bench_main(long size) {
  while (bench_repeat()) {
#pragma omp target
    {}
  }
}

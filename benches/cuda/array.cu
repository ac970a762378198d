// The limit for reduction/array.c.
#include "reduce.h"

enum { PARTS = 4 };

struct alignas(16) Vector {
  double parts[PARTS];
  __host__ __device__ Vector operator+(Vector other) const {
    for (int part = 0; part < PARTS; part++)
      other.parts[part] += parts[part];
    return other;
  }
};

void bench_main(long size) {
  int n = (size + PARTS - 1) / PARTS;
  double *x = bench_values(PARTS * n, 1);
  Vector *vectors = (Vector *)to_device(x, PARTS * n);
  Vector sums = repeat_reduction<Vector>(vectors, n, cuda::std::plus<>{});
  for (int part = 0; part < PARTS; part++) {
    double want = 0;
    for (int i = 0; i < n; i++)
      want += x[PARTS * i + part];
    bench_expect(sums.parts[part], want);
  }
}

// Inclusive and exclusive prefix sums, in a worksharing loop and in a SIMD loop.
#include "check.h"
enum { N = 100 };

int main(void) {
  long inclusive[N], exclusive[N], lanes[N], totals[3];
#pragma omp target map(from : inclusive, exclusive, lanes, totals)
  {
    long up_to = 0, before = 0, serial = 0;
#pragma omp parallel for reduction(inscan, + : up_to) num_threads(37)
    for (int i = 0; i < N; i++) {
      up_to += i;
#pragma omp scan inclusive(up_to)
      inclusive[i] = up_to;
    }
#pragma omp parallel for reduction(inscan, + : before) num_threads(70)
    for (int i = 0; i < N; i++) {
      exclusive[i] = before;
#pragma omp scan exclusive(before)
      before += i;
    }
#pragma omp simd reduction(inscan, + : serial)
    for (int i = 0; i < N; i++) {
      serial += i;
#pragma omp scan inclusive(serial)
      lanes[i] = serial;
    }
    totals[0] = up_to, totals[1] = before, totals[2] = serial;
  }
  for (int i = 0; i < N; i++) {
    EXPECT_EQ(inclusive[i], sum_below(i + 1));
    EXPECT_EQ(exclusive[i], sum_below(i));
    EXPECT_EQ(lanes[i], sum_below(i + 1));
  }
  for (int t = 0; t < 3; t++)
    EXPECT_EQ(totals[t], sum_below(N));
  return finish();
}

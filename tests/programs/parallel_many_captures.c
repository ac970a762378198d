// A region that refers to 128 outer variables, started from serial code and nested in another.
#include "check.h"
#define EIGHT(F, a) F(a##0) F(a##1) F(a##2) F(a##3) F(a##4) F(a##5) F(a##6) F(a##7)
#define SIXTY_FOUR(F, a)                                                                           \
  EIGHT(F, a##0) EIGHT(F, a##1) EIGHT(F, a##2) EIGHT(F, a##3)                                      \
  EIGHT(F, a##4) EIGHT(F, a##5) EIGHT(F, a##6) EIGHT(F, a##7)
// The names are octal numbers, which run from 0 to 127.
#define ALL(F) SIXTY_FOUR(F, 00) SIXTY_FOUR(F, 01)
#define DECLARE(n) int v##n = seed + n;
#define TERM(n) +v##n * (n + 1)

OPAQUE static long weighted_sum(int seed, int threads) {
  long total = 0;
  ALL(DECLARE)
#pragma omp parallel num_threads(threads)
  add(&total, 0 ALL(TERM));
  return total;
}

static long expected(long seed) {
  long total = 0;
  for (int n = 0; n < 128; n++)
    total += (seed + n) * (n + 1);
  return total;
}

int main(void) {
  long from_serial = 0, nested[3];
#pragma omp target map(from_serial)
  from_serial = weighted_sum(9, 40);
  EXPECT_EQ(from_serial, 40 * expected(9));

#pragma omp target parallel for num_threads(3) map(from : nested)
  for (int i = 0; i < 3; i++)
    nested[i] = weighted_sum(i, 1);
  for (int i = 0; i < 3; i++)
    EXPECT_EQ(nested[i], expected(i));
  return finish();
}

// A reduction that only reads memory takes each element once, in every index type, whatever is left
// over after the rounds that the compiler pass unrolls.
#include "check.h"

enum { TEAMS = 3, THREADS = 32, ROUND = TEAMS * THREADS, LENGTH = 10 * ROUND };
static long x[LENGTH];

#define SUMS(name, Index)                                                                          \
  static void name(Index trips) {                                                                  \
    long sum = 0, products = 0;                                                                    \
    PRAGMA(omp target teams distribute parallel for num_teams(TEAMS) thread_limit(THREADS)         \
               reduction(+ : sum))                                                                 \
    for (Index i = 0; i < trips; i++)                                                              \
      sum += x[i];                                                                                 \
    PRAGMA(omp target teams distribute parallel for reduction(+ : products))                       \
    for (Index i = trips; i > 0; i--)                                                              \
      products += x[i - 1] * x[trips - i];                                                         \
    EXPECT_EQ(sum, sum_below(trips + 1));                                                          \
    EXPECT_EQ(products, (long)trips * (trips + 1) * (trips + 2) / 6);                              \
  }
SUMS(with_int, int)
SUMS(with_unsigned, unsigned)
SUMS(with_long, long)
SUMS(with_size, size_t)

int main(void) {
  for (int i = 0; i < LENGTH; i++)
    x[i] = i + 1;
  for (int trips = 0; trips <= LENGTH; trips += ROUND - 7) {
    with_int(trips);
    with_unsigned(trips);
    with_long(trips);
    with_size(trips);
  }
  return finish();
}

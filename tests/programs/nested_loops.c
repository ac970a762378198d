// A loop in a nested region runs whole, with its reduction and its last value, also where the same
// routine runs on a whole team.
#include "check.h"

#include <limits.h>

enum { CALLERS = 45 };

#define SUM_AND_LAST(name, type, ...)                                                              \
  static long name(type first, type trips) {                                                       \
    long sum = 0;                                                                                  \
    type last = 0;                                                                                 \
    PRAGMA(omp parallel for reduction(+ : sum) lastprivate(last) __VA_ARGS__)                      \
    for (type i = first; i < first + trips; i++) {                                                 \
      sum += i - first;                                                                            \
      last = i - first;                                                                            \
    }                                                                                              \
    return trips ? 1000 * sum + last : sum;                                                        \
  }

#pragma omp begin declare target
SUM_AND_LAST(by_default, int)
SUM_AND_LAST(in_blocks, unsigned, schedule(static))
SUM_AND_LAST(in_chunks, long, schedule(static, 3))
SUM_AND_LAST(claimed, int, schedule(dynamic))

// Other files could call this one.
long twice_nested(int trips) {
  long sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int copy = 0; copy < 2; copy++)
    sum += by_default(copy, trips);
  return sum;
}

static void run_all(int trips) {
  long want = trips ? 1000 * sum_below(trips) + trips - 1 : 0;
  EXPECT_EQ(by_default(INT_MAX - trips, trips), want);
  EXPECT_EQ(in_blocks(UINT_MAX - trips, trips), want);
  EXPECT_EQ(in_chunks(-7, trips), want);
  EXPECT_EQ(claimed(0, trips), want);
  EXPECT_EQ(twice_nested(trips), 2 * want);
}
#pragma omp end declare target

int main(void) {
#pragma omp target teams distribute parallel for
  for (int trips = 0; trips < CALLERS; trips++)
    run_all(trips);
#pragma omp target
  run_all(CALLERS);
  return finish();
}

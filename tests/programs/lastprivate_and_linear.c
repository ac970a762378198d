// The value of the sequentially last iteration comes back, whichever thread or team ran it.
#include "check.h"

#define LAST_OF(...)                                                                               \
  {                                                                                                \
    long last = -1;                                                                                \
    PRAGMA(omp target map(last))                                                                   \
    PRAGMA(omp __VA_ARGS__ lastprivate(last))                                                      \
    for (int i = 0; i < trips; i++)                                                                \
      last = 3 * i;                                                                                \
    EXPECT_EQ(last, 3 * (trips - 1));                                                              \
  }

static void last_iteration(int trips, int threads, int chunk) {
  LAST_OF(parallel for num_threads(threads) schedule(static))
  LAST_OF(parallel for num_threads(threads) schedule(static, chunk))
  LAST_OF(parallel for num_threads(threads) schedule(dynamic, chunk))
  LAST_OF(parallel for num_threads(threads) schedule(guided, chunk))
  LAST_OF(teams distribute num_teams(3))
  LAST_OF(teams distribute num_teams(3) dist_schedule(static, chunk))
  LAST_OF(teams distribute parallel for num_teams(3) thread_limit(threads))
  LAST_OF(teams distribute parallel for num_teams(3) thread_limit(threads)
              dist_schedule(static, 2 * chunk + 1) schedule(static, chunk))
}

static void linear_and_conditional(void) {
  int position = 10, found = -1;
#pragma omp target map(position, found)
#pragma omp parallel num_threads(37)
  {
#pragma omp for linear(position : 2)
    for (int i = 0; i < 100; i++) {
      EXPECT_EQ(position, 10 + 2 * i);
      position += 2;
    }
#pragma omp for lastprivate(conditional : found)
    for (int i = 0; i < 100; i++)
      if (i % 17 == 3)
        found = i;
  }
  EXPECT_EQ(position, 210);
  EXPECT_EQ(found, 88);
}

int main(void) {
  static const int trip_counts[] = {1, 2, 36, 37, 38, 111, 250};
  for (int t = 0; t < COUNT(trip_counts); t++) {
    last_iteration(trip_counts[t], 37, 1);
    last_iteration(trip_counts[t], 5, 12);
  }
  linear_and_conditional();
  return finish();
}

// A combined loop's reduction and last value are right at any length, however few of the teams get
// work, and for lists of any mix of widths.
#include "check.h"

static void one_variable(int trips) {
  long sum = 5;
  int last = -1;
#pragma omp target teams distribute parallel for reduction(+ : sum) lastprivate(last) map(last)
  for (int i = 0; i < trips; i++) {
    sum += i;
    last = i;
  }
  EXPECT_EQ(sum, 5 + sum_below(trips));
  if (trips)
    EXPECT_EQ(last, trips - 1);
}

static void mixed_widths(unsigned long trips, int threads) {
  char odd = 0;
  double sum = 0;
  int count = 0;
  long most = -1;
#pragma omp target teams distribute parallel for thread_limit(threads) reduction(^ : odd)          \
    reduction(+ : sum, count) reduction(max : most)
  for (unsigned long i = 0; i < trips; i++) {
    odd ^= 1;
    sum += i;
    count++;
    most = (long)i > most ? i : most;
  }
  EXPECT_EQ(odd, trips % 2);
  EXPECT_EQ(sum, sum_below(trips));
  EXPECT_EQ(count, trips);
  EXPECT_EQ(most, trips - 1);
}

static void array(unsigned trips, int threads) {
  long sums[7] = {};
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(threads)                \
    reduction(+ : sums)
  for (unsigned i = 0; i < trips; i++)
    sums[i % 7]++;
  for (int part = 0; part < 7; part++)
    EXPECT_EQ(sums[part], (trips + 6 - part) / 7);
}

int main(void) {
  static const int trip_counts[] = {0, 1, 33, 127, 128, 129, 1000, 4097};
  static const int team_sizes[] = {3, 32, 37, 96, 250, 256, 290};
  for (int t = 0; t < COUNT(trip_counts); t++)
    one_variable(trip_counts[t]);
  for (int s = 0; s < COUNT(team_sizes); s++) {
    mixed_widths(trip_counts[s + 1], team_sizes[s]);
    array(600 + s, team_sizes[s]);
  }
  return finish();
}

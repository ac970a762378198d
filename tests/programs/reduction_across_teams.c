// Teams reductions in each kind of kernel, for team counts around the warp widths and past the
// reduction buffer's length, beside parallel reductions in the same kernel.
#include "check.h"
enum { WIDE = 40 };

static void in_every_kind_of_kernel(int teams, int threads) {
  long combined = 1, converted = 2, generic = 3, serial = 4;
  int highest = -1, trips = 2 * teams + 1;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads)            \
    reduction(+ : combined) dist_schedule(static)
  for (int i = 0; i < trips; i++)
    combined += i;
  EXPECT_EQ(combined, 1 + sum_below(trips));

#pragma omp target teams num_teams(teams) thread_limit(threads) reduction(+ : converted)           \
    reduction(max : highest)
  {
    long first = 0;
#pragma omp parallel reduction(+ : first) num_threads(threads)
    first++;
#pragma omp parallel for reduction(+ : converted)
    for (int i = 0; i < 3; i++)
      converted += first;
    highest = omp_get_team_num();
  }
  EXPECT_EQ(converted, 2 + 3l * teams * threads);
  EXPECT_EQ(highest, teams - 1);

#pragma omp target teams distribute num_teams(teams) thread_limit(threads) reduction(+ : generic)
  for (int team = 0; team < teams; team++) {
    stay_generic();
#pragma omp parallel for reduction(+ : generic)
    for (int i = 0; i < 3; i++)
      generic += team;
  }
  EXPECT_EQ(generic, 3 + 3 * sum_below(teams));

#pragma omp target teams num_teams(teams) thread_limit(threads) reduction(+ : serial)
  serial += omp_get_team_num();
  EXPECT_EQ(serial, 4 + sum_below(teams));
}

static void wide_record(int teams) {
  long bins[WIDE] = {};
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(35)                 \
    reduction(+ : bins[0 : WIDE])
  for (int i = 0; i < 5 * WIDE; i++)
    bins[i % WIDE] += i / WIDE;
  for (int b = 0; b < WIDE; b++)
    EXPECT_EQ(bins[b], sum_below(5));
}

// Kernels in flight together must not share their partial results.
static void concurrent_kernels(void) {
  long sums[4] = {};
  for (int k = 0; k < COUNT(sums); k++) {
    long *sum = &sums[k];
#pragma omp target teams distribute parallel for num_teams(9) thread_limit(32) nowait              \
    reduction(+ : sum[0 : 1]) map(sum[0 : 1])
    for (int i = 0; i < 300; i++)
      sum[0] += k * i;
  }
#pragma omp taskwait
  for (int k = 0; k < COUNT(sums); k++)
    EXPECT_EQ(sums[k], k * sum_below(300));
}

int main(void) {
  static const int shapes[][2] = {{1, 1}, {1, 70}, {2, 33}, {33, 64}, {65, 5}, {130, 97}, {1100, 2}};
  for (int s = 0; s < COUNT(shapes); s++)
    in_every_kind_of_kernel(shapes[s][0], shapes[s][1]);
  wide_record(6);
  concurrent_kernels();
  return finish();
}

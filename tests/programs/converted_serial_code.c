// When the optimiser makes a generic kernel SPMD, every thread runs its serial code. That code
// must still see a team of one, and its effects must happen once.
#include "check.h"
enum { TEAMS = 3, THREADS = 70, N = 20 };

int main(void) {
  struct {
    long before, inside, after, loop[N], sum, seen[4];
  } teams[TEAMS] = {};
#pragma omp target teams num_teams(TEAMS) thread_limit(2 * THREADS + 20) map(teams)
  {
    int t = omp_get_team_num();
    teams[t].before++;
#pragma omp parallel num_threads(THREADS)
    add(&teams[t].inside, teams[t].before);
    teams[t].after += teams[t].inside;
  }

#pragma omp target thread_limit(2 * THREADS + 20) map(teams)
  {
    long sum = 5;
#pragma omp parallel num_threads(THREADS) reduction(+ : sum)
    sum++;
    teams[0].seen[0] = omp_get_thread_num();
    teams[0].seen[1] = omp_get_num_threads();
    teams[0].seen[2] = omp_get_level();
    teams[0].seen[3] = omp_in_parallel();
#pragma omp barrier
#pragma omp for
    for (int i = 0; i < N; i++) {
      teams[0].loop[i]++;
      sum += i;
    }
#pragma omp single
    sum += 100;
#pragma omp master
    sum += 1000;
    teams[0].sum = sum;
  }

  for (int t = 0; t < TEAMS; t++) {
    EXPECT_EQ(teams[t].before, 1);
    EXPECT_EQ(teams[t].inside, THREADS);
    EXPECT_EQ(teams[t].after, THREADS);
  }
  for (int q = 0; q < 4; q++)
    EXPECT_EQ(teams[0].seen[q], q == 1);
  for (int i = 0; i < N; i++)
    EXPECT_EQ(teams[0].loop[i], 1);
  EXPECT_EQ(teams[0].sum, 5 + THREADS + sum_below(N) + 1100);
  return finish();
}

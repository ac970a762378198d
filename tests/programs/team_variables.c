// The threads of an SPMD kernel's region share the variables of their team.
#include "check.h"
enum { TEAM_COUNT = 3, LENGTH = 300, LARGE_LENGTH = 2000 };

static void add_to_each(int *values, int count) {
#pragma omp for
  for (int i = 0; i < count; i++)
    values[i] += i;
}

int main(void) {
  long total = 0, counter = 0;
#pragma omp target teams num_teams(TEAM_COUNT) reduction(+ : total)
#pragma omp parallel for
  for (int i = 0; i < LENGTH; i++)
#pragma omp atomic
    total += i;
  EXPECT_EQ(total, TEAM_COUNT * sum_below(LENGTH));

  // The result of a reduction, read by every thread after the barrier.
#pragma omp target teams num_teams(TEAM_COUNT) firstprivate(counter)
#pragma omp parallel
  {
#pragma omp for reduction(+ : counter)
    for (int i = 0; i < LENGTH; i++)
      counter += i;
    EXPECT_EQ(counter, sum_below(LENGTH));
  }

  // A scalar that is implicitly firstprivate on the target construct.
#pragma omp target
#pragma omp parallel num_threads(70)
  {
#pragma omp critical
    counter++;
#pragma omp barrier
    EXPECT_EQ(counter, omp_get_num_threads());
  }

  int values[LARGE_LENGTH] = {[7] = 100};
#pragma omp target teams num_teams(TEAM_COUNT) firstprivate(values)
#pragma omp parallel
  {
    add_to_each(values, LARGE_LENGTH);
    EXPECT_EQ(values[7] + values[LARGE_LENGTH - 1], 107 + LARGE_LENGTH - 1);
  }
#pragma omp target firstprivate(values)
#pragma omp teams num_teams(1)
#pragma omp parallel
  {
    add_to_each(values, LARGE_LENGTH);
    EXPECT_EQ(values[7] + values[LARGE_LENGTH - 1], 107 + LARGE_LENGTH - 1);
  }
  return finish();
}

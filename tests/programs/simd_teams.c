// `distribute simd`, and `simd` in a team's sequential code, run on several lanes and look like one thread.
#include "check.h"
enum { N = 1003 };

int main(int argc, char **argv) {
  int n = N - 1 + argc, last = -1, index = -1, visits[N] = {0}, teams[N], threads = 0;
  long sum = 7;
  double weighted = 0;
#pragma omp target teams distribute simd reduction(+ : sum, threads) lastprivate(last, index) map(visits, last, index)
  for (index = 0; index < n; index++) {
    last = 2 * index;
    sum += index;
    threads += omp_get_num_threads() + omp_get_thread_num();
    visits[index]++;
  }
  EXPECT_EQ(sum, 7 + N * (N - 1) / 2);
  EXPECT_EQ(threads, N);
  EXPECT_EQ(last, 2 * N - 2);
  EXPECT_EQ(index, N);

#pragma omp target map(visits)
#pragma omp teams distribute simd collapse(2) num_teams(3)
  for (long row = 0; row < 17; row++)
    for (int column = 0; column < n / 17; column++)
      visits[row * 59 + column]++;

#pragma omp target teams distribute simd dist_schedule(static, 100) num_teams(4) reduction(+ : weighted) map(visits)
  for (int i = 0; i < n; i++)
    weighted += ++visits[i] * 0.5;
  EXPECT_EQ(weighted * 2, 3 * N);
#pragma omp target teams distribute simd dist_schedule(static, 100) num_teams(4) map(from : teams)
  for (int i = 0; i < n; i++)
    teams[i] = omp_get_team_num();

#pragma omp target simd map(visits) reduction(max : last)
  for (int i = 0; i < n; i++)
    last = 3 * i > last ? 3 * i : last, visits[i]++;
  EXPECT_EQ(last, 3 * N - 3);

  // Sequential code reads what the lanes wrote, and the reverse.
  sum = 0;
#pragma omp target teams distribute reduction(+ : sum) map(visits)
  for (int row = 0; row < 17; row++) {
    int *cells = visits + row * 59, weights[3] = {1, 1, row};
    cells[58] += 10;
#pragma omp simd
    for (int i = 0; i < n / 17; i++)
      cells[i] += weights[i % 2];
    cells[58] -= 10;
    sum += cells[58] + cells[40];
  }
  EXPECT_EQ(sum, 170);
  for (int i = 0; i < N; i++) {
    EXPECT_EQ(visits[i], 5);
    EXPECT_EQ(teams[i], i / 100 % 4);
  }
  return finish();
}

// The loop constructs that the compiler lowers by itself combine with worksharing.
// devicertl-flags: -fopenmp-version=60
#include "check.h"
enum { ROWS = 11, COLUMNS = 13, ALL = ROWS * COLUMNS };

int main(void) {
  long hits[ALL] = {}, sum = 0;
#pragma omp target parallel num_threads(37) map(hits, sum)
  {
#pragma omp for collapse(2)
#pragma omp tile sizes(4, 5)
    for (int row = 0; row < ROWS; row++)
      for (int column = 0; column < COLUMNS; column++)
        hits[row * COLUMNS + column]++;
#pragma omp for schedule(dynamic)
#pragma omp unroll partial(4)
    for (int i = 0; i < ALL; i++)
      hits[i]++;
#pragma omp for
#pragma omp fuse
    {
      for (int i = 0; i < 40; i++)
        hits[i]++;
      for (int j = 40; j < ALL; j++)
        hits[j]++;
    }
#pragma omp loop bind(parallel)
    for (int row = 0; row < ROWS; row++) {
#pragma omp loop bind(thread)
      for (int column = 0; column < COLUMNS; column++)
        hits[row * COLUMNS + column]++;
    }
#pragma omp for reduction(+ : sum)
    for (int row = 0; row < ROWS; row++) {
#pragma omp simd reduction(+ : sum) safelen(8) nontemporal(hits)
      for (int column = 0; column < COLUMNS; column++)
        sum += hits[row * COLUMNS + column];
    }
  }
  for (int i = 0; i < ALL; i++)
    EXPECT_EQ(hits[i], 4);
  EXPECT_EQ(sum, 4 * ALL);

  int first[1024], second[1024];
  for (int i = 0; i < 1024; i++)
    first[i] = 1, second[i] = i;
#pragma omp target simd simdlen(8) map(first, second)
  for (int i = 0; i < 1024; i++)
    first[i] += second[i];
  for (int i = 0; i < 1024; i++)
    EXPECT_EQ(first[i], i + 1);
  return finish();
}

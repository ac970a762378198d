// A warp combines its atomic additions only where its lanes have the same variable.
#include "check.h"

#pragma omp declare target
static void add_term(double *sum, double term) {
#pragma omp atomic
  *sum += term;
}
#pragma omp end declare target

int main(void) {
  double sum = 0, pair[2] = {0, 0};
  float odd_sum = 0;
  int wrong_count = 0;
#pragma omp target teams distribute parallel for map(sum, pair, odd_sum) reduction(+ : wrong_count)
  for (int i = 0; i < 1000; i++) {
    double own = 0;
    add_term(&sum, i);
    add_term(&own, i);
    add_term(i % 4 ? pair : pair + 1, 1);
    wrong_count += own != i;
    if (i % 3 == 1) {
#pragma omp atomic
      odd_sum += 2;
    }
  }
  EXPECT_EQ(sum, 499500);
  EXPECT_EQ(pair[0] * 1000 + pair[1], 750250);
  EXPECT_EQ(odd_sum, 666);
  EXPECT_EQ(wrong_count, 0);
  return finish();
}

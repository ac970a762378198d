// Worksharing reductions of several widths, operators and shapes, back to back, in any team.
#include "contexts.h"
enum { N = 90 };

struct span {
  short low, high;
  int seen;
};
static struct span joined(struct span a, struct span b) {
  if (!a.seen || !b.seen)
    return a.seen ? a : b;
  return (struct span){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high, 1};
}
#pragma omp declare reduction(join : struct span : omp_out = joined(omp_out, omp_in))              \
    initializer(omp_priv = {})

// A reduction in an orphaned construct needs shared variables, so they live in the cells.
static void team_body(long *cells) {
  char *parity = (char *)&cells[0];
  short *largest = (short *)&cells[1];
  double *half = (double *)&cells[2];
  struct span *range = (struct span *)&cells[3];
  long *bins = &cells[4], *rounds = &cells[8];

#pragma omp for reduction(^ : parity[0 : 1]) reduction(max : largest[0 : 1])                       \
    reduction(+ : half[0 : 1], bins[0 : 3]) reduction(join : range[0 : 1])
  for (int i = 0; i < N; i++) {
    parity[0] ^= i;
    largest[0] = i * 7 % N > largest[0] ? i * 7 % N : largest[0];
    half[0] += 0.5 * i;
    bins[i % 3] += 1l << 33;
    range[0] = joined(range[0], (struct span){i - 9, i - 9, 1});
  }
  EXPECT_EQ(*parity, 1);
  EXPECT_EQ(*largest, N - 1);
  EXPECT_EQ(2 * *half, sum_below(N));
  for (int b = 0; b < 3; b++)
    EXPECT_EQ(bins[b], (long)N / 3 << 33);
  EXPECT_EQ(range->low, -9);
  EXPECT_EQ(range->high, N - 10);

  for (int round = 0; round < 4; round++) {
    long *total = &rounds[round];
#pragma omp for reduction(+ : total[0 : 1]) nowait
    for (int i = 0; i < 30 * round; i++)
      total[0] += i;
  }
#pragma omp barrier
  for (int round = 0; round < 4; round++)
    EXPECT_EQ(rounds[round], sum_below(30 * round));
}

int main(void) {
  static const int sizes[] = {2, 31, 33, 97, 200};
  run_in_every_context();
  for (int s = 0; s < COUNT(sizes); s++)
    run_with_team_size(sizes[s]);
  return finish();
}

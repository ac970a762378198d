// `single`, `masked`, `sections` and `scope` run on the threads, and as often, as specified.
// devicertl-flags: -fopenmp-version=52
#include "contexts.h"

static void singles(long *cells) {
  for (int i = 0; i < 6; i++) {
#pragma omp single nowait
    add(&cells[i], 1);
  }
  EXPECT_CELLS(cells, 6, 1);

  for (int round = 0; round < 3; round++) {
    long owner = -1;
    char text[3] = {};
#pragma omp single copyprivate(owner, text)
    {
      owner = cells[0] = 100 * round + omp_get_thread_num();
      text[2] = 'a' + round;
    }
    EXPECT_EQ(text[2], 'a' + round);
    EXPECT_CELLS(cells, 1, owner);
  }
}

static void masks(long *cells) {
  int me = omp_get_thread_num(), size = omp_get_num_threads();
#pragma omp masked
  add(&cells[0], me + 1);
#pragma omp masked filter(size - 1)
  add(&cells[1], size - me);
#pragma omp masked filter(me)
  add(&cells[2 + me], 1);
#pragma omp masked filter(size)
  add(&cells[0], 1);
  EXPECT_CELLS(cells, 2 + size, 1);
}

static void sections_and_scope(long *cells) {
  long *sum = &cells[3];
#pragma omp sections reduction(+ : sum[0 : 1])
  {
    add(&cells[0], 7);
#pragma omp section
    sum[0] += 3, add(&cells[1], 7);
#pragma omp section
    sum[0] += 4, add(&cells[2], 7);
  }
  EXPECT_CELLS(cells, 4, 7);

  int copy = 1;
#pragma omp scope private(copy)
  {
    copy = 2;
    add(&cells[0], copy);
  }
  EXPECT_EQ(copy, 1);
  EXPECT_EQ(cells[0], 2 * omp_get_num_threads());
}

static void team_body(long *cells) {
  singles(cells);
  masks(cells);
  sections_and_scope(cells);
}

int main(void) {
  run_in_every_context();
  int last = 0;
#pragma omp target map(last)
#pragma omp parallel sections num_threads(2) lastprivate(last)
  {
    last = 1;
#pragma omp section
    last = 2;
#pragma omp section
    last = 3;
  }
  EXPECT_EQ(last, 3);
  return finish();
}

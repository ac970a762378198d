// A team has the size that was asked for, its threads have distinct numbers, and a barrier holds
// all of them, at sizes on either side of each warp width.
#include "contexts.h"

OPAQUE static void team_body(long *cells) {
  int me = omp_get_thread_num(), size = omp_get_num_threads();
  EXPECT(me >= 0 && me < size);
  EXPECT(size <= omp_get_thread_limit());
  EXPECT(size == 1 || omp_in_parallel());
  add(&cells[me], 1);
  EXPECT_CELLS(cells, size, 1);

  long token = me;
  for (int step = 0; step < 3; step++) {
    cells[me] = token;
#pragma omp barrier
    token = cells[(me + 33) % size];
#pragma omp barrier
  }
  EXPECT_EQ(token, (me + 99) % size);
}

int main(void) {
  static const int sizes[] = {2, 31, 32, 33, 63, 65, 96, 127, 129, 257, 512};
  run_in_every_context();
  for (int s = 0; s < COUNT(sizes); s++)
    run_with_team_size(sizes[s]);
  return finish();
}

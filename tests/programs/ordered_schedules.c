// `ordered` regions run in iteration order under every schedule, also when iterations skip theirs
// and when loops follow each other without a barrier.
#include "contexts.h"
enum { N = 83 };

#define LOOP(type, slot, stride, ...)                                                              \
  PRAGMA(omp for ordered __VA_ARGS__ nowait)                                                       \
  for (type i = 0; i < N; i++) {                                                                   \
    if (i % stride)                                                                                \
      continue;                                                                                    \
    PRAGMA(omp ordered) {                                                                          \
      EXPECT_EQ(cells[slot], i);                                                                   \
      cells[slot] = smaller(i + stride, N);                                                        \
    }                                                                                              \
  }

static void team_body(long *cells) {
  LOOP(int, 0, 1, )
  LOOP(unsigned, 1, 1, schedule(static))
  LOOP(long, 2, 4, schedule(static, 3))
  LOOP(unsigned long, 3, 1, schedule(dynamic))
  LOOP(int, 4, 5, schedule(guided, 2))
  LOOP(int, 5, 1, schedule(runtime))
  EXPECT_CELLS(cells, 6, N);

#pragma omp for ordered schedule(static, 2)
  for (int i = 0; i < N; i++) {
#pragma omp ordered threads
    EXPECT_EQ(omp_get_thread_num(), i / 2 % omp_get_num_threads());
  }
}

int main(void) {
  run_in_every_context();
  return finish();
}

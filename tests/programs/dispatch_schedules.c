// Dynamic, guided, runtime and auto loops run each iteration once for every index type. A chunk
// stays on one thread, and a monotonic schedule gives each thread rising iterations.
#include "contexts.h"
#include <limits.h>
enum { N = 150 };

// `run` is a length such that each aligned run of iterations belongs to one chunk.
#define LOOP(type, first, trips, run, rising, ...)                                                 \
  {                                                                                                \
    long previous = -1;                                                                            \
    type begin = first, end = begin + (trips);                                                     \
    PRAGMA(omp for schedule(__VA_ARGS__) nowait)                                                   \
    for (type i = begin; i < end; i++) {                                                           \
      long at = i - begin;                                                                         \
      add(&cells[at], 1);                                                                          \
      EXPECT(at % (run) == 0 || at == previous + 1);                                               \
      EXPECT(!(rising) || at > previous);                                                          \
      previous = at;                                                                               \
    }                                                                                              \
    EXPECT_EQ(cells[trips], 0);                                                                    \
    EXPECT_CELLS(cells, trips, 1);                                                                 \
  }

static void schedules_by_clause(long *cells, int trips) {
  LOOP(int, -20, trips, 1, 0, dynamic)
  LOOP(unsigned, UINT_MAX - N, trips, 7, 1, monotonic : dynamic, 7)
  LOOP(long, LONG_MAX - N, trips, 3, 0, nonmonotonic : dynamic, 3)
  LOOP(int, 0, trips, INT_MAX, 1, monotonic : dynamic, INT_MAX)
  LOOP(unsigned long, 0, trips, LONG_MAX, 0, dynamic, LONG_MAX)
  LOOP(unsigned long, ULONG_MAX - N, trips, 1, 1, monotonic : guided)
  LOOP(int, 5, trips, 1, 0, guided, 4)
  LOOP(long, 0, trips, 1, 0, auto)
}

static void schedules_by_setting(long *cells, int trips) {
  LOOP(int, 0, trips, 1, 0, runtime)
  for (omp_sched_t kind = omp_sched_static; kind <= omp_sched_auto; kind++) {
    omp_set_schedule(kind, 4);
    LOOP(unsigned, 0, trips, kind <= omp_sched_dynamic ? 4 : 1, 1, monotonic : runtime)
  }
  omp_set_schedule(omp_sched_static, 2);
#pragma omp for schedule(runtime)
  for (int i = 0; i < trips; i++)
    EXPECT_EQ(omp_get_thread_num(), i / 2 % omp_get_num_threads());
}

OPAQUE static void team_body(long *cells) {
  schedules_by_clause(cells, 1);
  schedules_by_clause(cells, N);
  schedules_by_setting(cells, N);
}

int main(void) {
  run_in_every_context();
  return finish();
}

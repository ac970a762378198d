// Static loops run each iteration once, on the thread that the specification names, for every
// index type, for empty loops, and for ranges and chunks at the type's limit.
#include "contexts.h"
#include <limits.h>

// Chunks go to the threads in turn.
#define CHUNKED(name, type)                                                                        \
  static void name(long *cells, type first, int trips, type chunk) {                               \
    type end = first + trips;                                                                      \
    PRAGMA(omp for schedule(static, chunk) nowait)                                                 \
    for (type i = first; i < end; i++) {                                                           \
      add(&cells[i - first], 1);                                                                   \
      EXPECT_EQ(omp_get_thread_num(), (i - first) / chunk % omp_get_num_threads());                \
    }                                                                                              \
    EXPECT_EQ(cells[trips], 0);                                                                    \
    EXPECT_CELLS(cells, trips, 1);                                                                 \
  }
CHUNKED(chunked_int, int)
CHUNKED(chunked_unsigned, unsigned)
CHUNKED(chunked_long, long)
CHUNKED(chunked_unsigned_long, unsigned long)

// Each thread gets one run of about its share, and the same run in a second loop.
static void unchunked(long *cells, int trips) {
  int first = -1, count = 0, size = omp_get_num_threads();
#pragma omp for schedule(static) nowait
  for (int i = 0; i < trips; i++) {
    first = count ? first : i;
    EXPECT_EQ(i, first + count++);
    cells[i]++;
  }
  EXPECT(count <= (trips + size - 1) / size);
#pragma omp for schedule(static) nowait
  for (int i = 0; i < trips; i++) {
    EXPECT(i >= first && i < first + count);
    cells[i]++;
  }
  EXPECT_CELLS(cells, trips, 2);
}

static void other_shapes(long *cells) {
#pragma omp for collapse(2) schedule(static, 4) nowait
  for (long row = 12; row > 0; row -= 2)
    for (int column = -7; column <= 7; column++)
      add(&cells[(row / 2 - 1) * 15 + column + 7], 1);
#pragma omp for simd schedule(simd : static, 5) simdlen(4) nowait
  for (int i = 0; i < 90; i++)
    add(&cells[i], 1);
#pragma omp for order(concurrent) nowait
  for (long *cell = cells; cell < cells + 90; cell++)
    add(cell, 1);
  EXPECT_CELLS(cells, 90, 3);
}

static void team_body(long *cells) {
  static const int trip_counts[] = {0, 1, 69, 150};
  for (int t = 0; t < COUNT(trip_counts); t++) {
    int trips = trip_counts[t];
    unchunked(cells, trips);
    chunked_int(cells, INT_MAX - trips, trips, t % 2 ? 1 : INT_MAX);
    chunked_unsigned(cells, UINT_MAX - trips, trips, t % 2 ? 1u << 31 : 2);
    chunked_long(cells, LONG_MIN, trips, t % 2 ? 7 : 1l << 62);
    chunked_unsigned_long(cells, ULONG_MAX - trips, trips, t % 2 ? LONG_MAX : 3);
  }
  other_shapes(cells);
}

int main(void) {
  run_in_every_context();
  return finish();
}

// Threads may be many `nowait` loops apart, and a dispatch loop's body may start a region with
// a dispatch loop of its own.
#include "contexts.h"
enum { LOOPS = 12, TRIPS = 40, ROWS = 75, COLUMNS = 5 };

static void without_barriers(long *cells) {
  for (int loop = 0; loop < LOOPS; loop++) {
    // One thread falls behind at the start and another half way.
    if (omp_get_thread_num() == (loop ? 69 : 0) && loop % 6 == 0)
      for (volatile int delay = 0; delay < 300; delay++) {
      }
    int trips = loop % 4 == 3 ? 0 : TRIPS;
#pragma omp for schedule(dynamic, 1 + loop % 3) nowait
    for (int i = 0; i < trips; i++)
      add(&cells[loop * TRIPS + i], 1);
#pragma omp for schedule(guided) nowait
    for (long i = 0; i < TRIPS; i++)
      add(&cells[loop * TRIPS + i], trips ? 1 : 2);
  }
  EXPECT_CELLS(cells, LOOPS * TRIPS, 2);
}

static void one_inside_another(long *cells) {
#pragma omp for schedule(dynamic, 2)
  for (int row = 0; row < ROWS; row++) {
    if (row % 3 == 0) {
      for (int column = 0; column < COLUMNS; column++)
        add(&cells[row * COLUMNS + column], 1);
      continue;
    }
#pragma omp parallel for schedule(dynamic, 2) num_threads(1)
    for (int column = 0; column < COLUMNS; column++) {
#pragma omp parallel for schedule(guided) num_threads(1)
      for (int part = 0; part < 3; part++)
        add(&cells[row * COLUMNS + column], part == 1);
    }
  }
  EXPECT_CELLS(cells, ROWS * COLUMNS, 1);
}

static void team_body(long *cells) {
  without_barriers(cells);
  one_inside_another(cells);
}

// One kernel whose regions differ in size, so some threads sit a loop out.
#define REGIONS_OF_CHANGING_SIZE(prologue)                                                         \
  {                                                                                                \
    long sum = 0;                                                                                  \
    PRAGMA(omp target map(sum)) {                                                                  \
      prologue;                                                                                    \
      for (int region = 0; region < 8; region++) {                                                 \
        PRAGMA(omp parallel for schedule(dynamic) num_threads(1 + region * 37 % 90))               \
        for (int i = 0; i < TRIPS; i++)                                                            \
          add(&sum, i);                                                                            \
      }                                                                                            \
    }                                                                                              \
    EXPECT_EQ(sum, 8 * sum_below(TRIPS));                                                          \
  }

int main(void) {
  run_in_every_context();
  REGIONS_OF_CHANGING_SIZE()
  REGIONS_OF_CHANGING_SIZE(stay_generic())
  return finish();
}

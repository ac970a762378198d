// Cross-iteration dependences hold in one and two dimensions, under static and dynamic schedules,
// though neighbouring iterations fall to lanes of one warp.
// devicertl-flags: -fopenmp-version=52
#include "contexts.h"
enum { N = 90, ROWS = 9, COLUMNS = 7 };

#define CHAIN(distance, ...)                                                                       \
  PRAGMA(omp for ordered(1) __VA_ARGS__)                                                           \
  for (int i = 0; i < N; i++) {                                                                    \
    PRAGMA(omp ordered doacross(sink : i - distance))                                              \
    cells[i] = i < distance ? 1 : cells[i - distance];                                             \
    PRAGMA(omp ordered doacross(source :))                                                         \
  }                                                                                                \
  EXPECT_CELLS(cells, N, 1);

#define WAVEFRONT(...)                                                                             \
  PRAGMA(omp for ordered(2) __VA_ARGS__)                                                           \
  for (int row = 0; row < ROWS; row++)                                                             \
    for (long column = 0; column < COLUMNS; column++) {                                            \
      long *cell = &cells[row * COLUMNS + column];                                                 \
      PRAGMA(omp ordered doacross(sink : row - 1, column) doacross(sink : row, column - 1))        \
      *cell = (row ? cell[-COLUMNS] : 1) * (column ? cell[-1] : 1);                                \
      PRAGMA(omp ordered doacross(source :))                                                       \
    }                                                                                              \
  EXPECT_CELLS(cells, ROWS * COLUMNS, 1);

static void team_body(long *cells) {
  CHAIN(1, )
  CHAIN(1, schedule(static))
  CHAIN(5, schedule(static, 2))
  CHAIN(2, schedule(dynamic))
  WAVEFRONT(schedule(static, 1))
  WAVEFRONT(collapse(2) schedule(guided))
}

int main(void) {
  run_in_every_context();
  return finish();
}

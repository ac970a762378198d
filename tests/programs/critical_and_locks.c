// Named, hinted and nested `critical` regions, simple locks and nestable locks all exclude.
// Only one lane of a warp asks for a lock at a time, which lock-step hardware needs.
#include "contexts.h"

// Loses an update if another thread gets in between.
static void increment_slowly(volatile long *cell) {
  long before = *cell;
  for (volatile int delay = 0; delay < 3; delay++) {
  }
  *cell = before + 1;
}

static void criticals(long *cells) {
#pragma omp critical(outer) hint(omp_sync_hint_contended)
  increment_slowly(&cells[0]);
  if (omp_get_thread_num() % 3 == 0) {
#pragma omp critical
    increment_slowly(&cells[1]);
  } else {
#pragma omp critical
    increment_slowly(&cells[1]);
  }
  EXPECT_CELLS(cells, 2, omp_get_num_threads());
}

static void locks(long *cells) {
  omp_lock_t *lock = (omp_lock_t *)&cells[2];
  omp_nest_lock_t *nest = (omp_nest_lock_t *)&cells[3];
  int me = omp_get_thread_num(), size = omp_get_num_threads();
#pragma omp single
  {
    omp_init_lock_with_hint(lock, omp_sync_hint_contended);
    omp_init_nest_lock(nest);
  }
  for (int round = 0; me % 64 == 0 && round < 5; round++) {
    omp_set_lock(lock);
    increment_slowly(&cells[0]);
    omp_unset_lock(lock);
    omp_set_nest_lock(nest);
    omp_set_nest_lock(nest);
    EXPECT_EQ(omp_test_nest_lock(nest), 3);
    omp_unset_nest_lock(nest);
    omp_unset_nest_lock(nest);
    increment_slowly(&cells[1]);
    omp_unset_nest_lock(nest);
  }
  EXPECT_CELLS(cells, 2, (size + 63) / 64 * 5);

  // Of all the threads that try at once, exactly one wins each lock.
  int won = omp_test_lock(lock), won_nest = omp_test_nest_lock(nest);
  add(&cells[0], won != 0);
  add(&cells[1], won_nest);
  EXPECT_CELLS(cells, 2, 1);
  if (won)
    omp_unset_lock(lock);
  if (won_nest)
    omp_unset_nest_lock(nest);
#pragma omp barrier
#pragma omp single
  {
    omp_destroy_lock(lock);
    omp_destroy_nest_lock(nest);
  }
}

static void team_body(long *cells) {
  criticals(cells);
  locks(cells);
}

static void one_critical_inside_another(void) {
  long count = 0;
#pragma omp target parallel num_threads(70) map(count)
#pragma omp critical(first)
#pragma omp critical(second)
  increment_slowly(&count);
  EXPECT_EQ(count, 70);
}

int main(void) {
  run_with_team_size(5);
  run_with_team_size(70);
  RUN_CONTEXT(in_nested_region, 1, WIDE_LIMIT);
  RUN_CONTEXT(in_serial_code, 1, WIDE_LIMIT);
  one_critical_inside_another();
  return finish();
}

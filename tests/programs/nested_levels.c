// Nested and serialised regions report the right levels, ancestors and team sizes, and a
// setting made by one thread or region is seen by it and its descendants alone.
#include "contexts.h"

static void descend(int depth, int level, int me, int size) {
  int outer = omp_get_level(), active = omp_get_active_level();
#pragma omp parallel num_threads(1)
  {
    EXPECT_EQ(omp_get_level(), outer + 1);
    EXPECT_EQ(omp_get_active_level(), active);
    EXPECT_EQ(omp_in_parallel() != 0, active > 0);
    EXPECT_EQ(omp_get_thread_num(), 0);
    EXPECT_EQ(omp_get_num_threads(), 1);
    EXPECT_EQ(omp_get_ancestor_thread_num(0), 0);
    EXPECT_EQ(omp_get_team_size(0), 1);
    EXPECT_EQ(omp_get_ancestor_thread_num(level), me);
    EXPECT_EQ(omp_get_team_size(level), size);
    EXPECT_EQ(omp_get_ancestor_thread_num(outer + 1), 0);
    EXPECT_EQ(omp_get_team_size(outer + 1), 1);
    EXPECT_EQ(omp_get_ancestor_thread_num(outer + 2), -1);
    EXPECT_EQ(omp_get_team_size(-1), -1);
#pragma omp barrier
    if (depth)
      descend(depth - 1, level, me, size);
  }
  EXPECT_EQ(omp_get_level(), outer);
}

static void expect_settings(int value) {
  omp_sched_t kind;
  int chunk;
  omp_get_schedule(&kind, &chunk);
  EXPECT_EQ(kind & ~omp_sched_monotonic, value % 2 ? omp_sched_dynamic : omp_sched_guided);
  EXPECT_EQ(chunk, value);
  EXPECT_EQ(omp_get_max_threads(), value);
}

static void change_settings(int value) {
  omp_set_schedule(value % 2 ? omp_sched_dynamic : omp_sched_guided, value);
  omp_set_num_threads(value);
}

static void team_body(long *cells) {
  int me = omp_get_thread_num(), size = omp_get_num_threads();
  descend(me % 3, omp_get_level(), me, size);
  EXPECT_EQ(omp_get_thread_num(), me);
  EXPECT_EQ(omp_get_num_threads(), size);

  int untouched = omp_get_max_threads(), mine = 1 + me % 9;
  if (me % 2 == 0)
    change_settings(mine);
#pragma omp barrier
  if (me % 2) {
    EXPECT_EQ(omp_get_max_threads(), untouched);
    return;
  }
#pragma omp parallel if (0)
  {
    expect_settings(mine);
    change_settings(mine + 1);
    expect_settings(mine + 1);
  }
  expect_settings(mine);
}

static void settings_pass_from_serial_code_to_workers(void) {
  long ran = 0;
#pragma omp target map(ran)
  for (int value = 6; value < 8; value++) {
    change_settings(value);
#pragma omp parallel
    {
      expect_settings(value);
      change_settings(20);
      add(&ran, 1);
    }
    expect_settings(value);
  }
  EXPECT_EQ(ran, 6 + 7);
}

// An inner region may get one thread or more; its queries must agree with what it got.
static void active_inside_inactive(void) {
#pragma omp target
#pragma omp parallel if (0)
  {
    long ran = 0;
#pragma omp parallel num_threads(8)
    {
      add(&ran, 1);
#pragma omp barrier
      EXPECT_EQ(omp_get_num_threads(), ran);
      EXPECT_EQ(omp_get_team_size(2), ran);
      EXPECT_EQ(omp_get_team_size(1), 1);
      EXPECT_EQ(omp_get_level(), 2);
      EXPECT_EQ(omp_get_active_level(), ran > 1);
    }
  }
}

int main(void) {
  run_in_every_context();
  settings_pass_from_serial_code_to_workers();
  active_inside_inactive();
  return finish();
}

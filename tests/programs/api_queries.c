// The `omp.h` routines that no construct needs give answers in their specified ranges, and the
// settings read back.
#include "check.h"

static void devices(void) {
  int count = omp_get_num_devices(), chosen = omp_get_default_device();
#pragma omp target
  {
    EXPECT(!omp_is_initial_device());
    EXPECT_EQ(omp_get_device_num(), chosen);
    EXPECT_EQ(omp_get_num_devices(), count);
    EXPECT_EQ(omp_get_initial_device(), count);
    EXPECT(omp_get_num_procs() >= 1);
    EXPECT_EQ(omp_get_num_teams(), 1);
    EXPECT_EQ(omp_get_team_num(), 0);
  }
}

static void settings(void) {
#pragma omp target
  {
    omp_set_dynamic(0);
    EXPECT(!omp_get_dynamic());
    EXPECT(omp_get_max_task_priority() >= 0);
    omp_set_schedule(omp_sched_guided | omp_sched_monotonic, 9);
    omp_sched_t kind;
    int chunk;
    omp_get_schedule(&kind, &chunk);
    EXPECT(kind == (omp_sched_guided | omp_sched_monotonic) && chunk == 9);

    omp_set_max_active_levels(1000000);
    EXPECT_EQ(omp_get_max_active_levels(), smaller(1000000, omp_get_supported_active_levels()));
    omp_set_nested(0);
    EXPECT(!omp_get_nested());
    omp_set_max_active_levels(0);
    EXPECT_EQ(omp_get_max_active_levels(), 0);
#pragma omp parallel num_threads(8)
    EXPECT_EQ(omp_get_num_threads(), 1);
  }
}

// The device has no places, so no thread is bound.
static void places(void) {
#pragma omp target parallel num_threads(3)
  {
    int untouched = -7;
    EXPECT_EQ(omp_get_proc_bind(), omp_proc_bind_false);
    EXPECT_EQ(omp_get_num_places(), 0);
    EXPECT_EQ(omp_get_place_num(), -1);
    EXPECT_EQ(omp_get_place_num_procs(0), 0);
    EXPECT_EQ(omp_get_partition_num_places(), 0);
    omp_get_place_proc_ids(0, &untouched);
    omp_get_partition_place_nums(&untouched);
    EXPECT_EQ(untouched, -7);
  }
}

static void timers(void) {
#pragma omp target
  {
    double tick = omp_get_wtick(), start = omp_get_wtime(), now = start;
    EXPECT(tick > 0 && tick < 1e-3);
    for (int tries = 0; now == start && tries < 1000000; tries++)
      now = omp_get_wtime();
    EXPECT(now > start);
  }
}

int main(void) {
  devices();
  settings();
  places();
  timers();
  return finish();
}

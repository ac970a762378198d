// A detached task completes only once its event is fulfilled: by itself, by its parent later on,
// or by another thread. Whatever waits for the task waits for that.
#include "check.h"

static void fulfilled_by_the_same_thread(void) {
  long ran = 0;
#pragma omp target parallel num_threads(70) map(ran)
  {
    omp_event_handle_t own, later;
#pragma omp task detach(own)
    {
      add(&ran, 1);
      omp_fulfill_event(own);
    }
#pragma omp task detach(later)
    add(&ran, 1);
    omp_fulfill_event(later);
#pragma omp taskwait
  }
  EXPECT_EQ(ran, 140);
}

static void fulfilled_by_another_warp(void) {
  omp_event_handle_t shared_event = 0;
  int message = 0, received = 0;
#pragma omp target parallel num_threads(70) map(shared_event, message, received)
  if (omp_get_thread_num() == 0) {
    omp_event_handle_t event;
#pragma omp task detach(event) if (0)
    __atomic_store_n(&shared_event, event, __ATOMIC_RELEASE);
#pragma omp taskwait
    received = message;
  } else if (omp_get_thread_num() == 64) {
    omp_event_handle_t event;
    while (!(event = __atomic_load_n(&shared_event, __ATOMIC_ACQUIRE))) {
    }
    for (volatile int delay = 0; delay < 200; delay++) {
    }
    message = 42;
    omp_fulfill_event(event);
  }
  EXPECT_EQ(received, 42);
}

static void successor_waits_for_the_event(void) {
  int value = 0, seen = 0;
#pragma omp target map(value, seen)
#pragma omp parallel num_threads(2)
#pragma omp masked
  {
    omp_event_handle_t event;
#pragma omp task detach(event) depend(out : value)
    {}
#pragma omp task depend(in : value)
    seen = value;
    value = 7;
    omp_fulfill_event(event);
#pragma omp taskwait
  }
  EXPECT_EQ(seen, 7);
}

int main(void) {
  fulfilled_by_the_same_thread();
  fulfilled_by_another_warp();
  successor_waits_for_the_event();
  return finish();
}

// Every way of waiting for a lock works when the lanes of one warp contend for it.
#include "check.h"
enum { THREAD_COUNT = 70, ROUND_COUNT = 2 };

struct Guard {
  omp_lock_t &lock;
  OPAQUE explicit Guard(omp_lock_t &lock) : lock(lock) { omp_set_lock(&lock); }
  OPAQUE ~Guard() { omp_unset_lock(&lock); }
};

static long increment_and_return(omp_lock_t *lock, long *counter) {
  for (;;)
    if (omp_test_lock(lock)) {
      long previous = (*counter)++;
      omp_unset_lock(lock);
      return previous;
    }
}

int main() {
  omp_lock_t locks[2];
  omp_nest_lock_t nestable;
  long counters[5] = {}, ticket_sum = 0;
#pragma omp target map(alloc : locks, nestable) map(tofrom : counters, ticket_sum)
  {
    omp_init_lock(&locks[0]), omp_init_lock(&locks[1]), omp_init_nest_lock(&nestable);
#pragma omp parallel for num_threads(THREAD_COUNT) reduction(+ : ticket_sum)
    for (int i = 0; i < ROUND_COUNT * THREAD_COUNT; i++) {
      while (!omp_test_lock(&locks[0])) {
      }
      counters[0]++;
      omp_unset_lock(&locks[0]);

      ticket_sum += increment_and_return(&locks[1], &counters[1]);
      {
        Guard outer(locks[0]), inner(locks[1]);
        counters[2]++;
        if (i % 2)
          continue;
        counters[3]++;
      }
      omp_set_nest_lock(&nestable);
      counters[4] += omp_test_nest_lock(&nestable);
      omp_unset_nest_lock(&nestable), omp_unset_nest_lock(&nestable);
    }
  }
  const long count = ROUND_COUNT * THREAD_COUNT;
  EXPECT(counters[0] == count && counters[1] == count && counters[2] == count);
  EXPECT(counters[3] == count / 2 && counters[4] == count);
  EXPECT_EQ(ticket_sum, sum_below(count));
  return finish();
}

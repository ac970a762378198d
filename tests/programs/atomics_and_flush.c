// Atomics wider than the hardware's lose no update and never tear, with every lane of every team
// on one variable; and a flush orders data before the flag that announces it.
// devicertl-flags: -Wno-atomic-alignment
#include "check.h"
enum { TEAMS = 2, THREADS = 70, ALL = TEAMS * THREADS };

struct triple {
  long a, b, c;
};

static void wide_values(void) {
  _Complex double sum = 0, pair = 0;
  __int128 big = 0;
  struct triple slot = {};
  long swapped = 0, small[2] = {};
#pragma omp target teams distribute parallel for num_teams(TEAMS) thread_limit(THREADS)            \
    map(sum, pair, big, slot, swapped, small)
  for (int i = 0; i < ALL; i++) {
    _Complex double seen, mine = __builtin_complex((double)i, (double)-i);
#pragma omp atomic update
    sum += mine;
#pragma omp atomic write
    pair = mine;
#pragma omp atomic read
    seen = pair;
    EXPECT(__real__ seen == -__imag__ seen);
#pragma omp atomic update seq_cst
    big += ((__int128)1 << 63) + i;

    struct triple given = {i, i, i}, taken;
    __atomic_exchange(&slot, &given, &taken, __ATOMIC_ACQ_REL);
    EXPECT(taken.a == taken.b && taken.b == taken.c);
    add(&swapped, taken.a);

#pragma omp atomic compare
    small[0] = small[0] < i ? i : small[0];
    long ticket;
#pragma omp atomic capture
    ticket = small[1]++;
    EXPECT(ticket < ALL);
  }
  EXPECT_EQ(__real__ sum, sum_below(ALL));
  EXPECT_EQ(__imag__ sum, -sum_below(ALL));
  EXPECT_EQ(big >> 64, ALL / 2);
  EXPECT_EQ(big, sum_below(ALL));
  EXPECT_EQ(swapped + slot.a, sum_below(ALL));
  EXPECT_EQ(small[0], ALL - 1);
  EXPECT_EQ(small[1], ALL);
}

static void message_between_warps(void) {
  int message = 0, ready = 0, received = 0;
#pragma omp target parallel num_threads(THREADS) map(message, ready, received)
  if (omp_get_thread_num() == 64) {
    message = 42;
#pragma omp flush
#pragma omp atomic write
    ready = 1;
  } else if (omp_get_thread_num() == 0) {
    for (int seen = 0; !seen;) {
#pragma omp atomic read
      seen = ready;
    }
#pragma omp flush
    received = message;
  }
  EXPECT_EQ(received, 42);
}

int main(void) {
  wide_values();
  message_between_warps();
  return finish();
}

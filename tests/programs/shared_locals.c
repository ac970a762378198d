// Locals that other threads can reach keep their values and alignment while lanes recurse to
// different depths, and while frames outgrow shared memory.
#include "contexts.h"
#include <stdint.h>

OPAQUE static void fill(long *frame, int length, long seed) {
  for (int i = 0; i < length; i++)
    frame[i] = seed + i;
}

OPAQUE static void expect_filled(const long *frame, int length, long seed) {
  for (int i = 0; i < length; i++)
    EXPECT_EQ(frame[i], seed + i);
}

static void recurse(int depth, long seed) {
  long frame[5];
  _Alignas(16) char odd[3];
  fill(frame, 5, seed);
  expect_filled((long *)odd, 0, 0);
  EXPECT_EQ((uintptr_t)odd % 16, 0);
  if (depth % 2) {
    long larger[40];
    fill(larger, 40, -seed);
    recurse(depth - 1, 3 * seed + 1);
    expect_filled(larger, 40, -seed);
  } else if (depth) {
    recurse(depth - 1, 5 * seed);
  }
  expect_filled(frame, 5, seed);
}

OPAQUE static void team_body(long *cells) {
  int me = omp_get_thread_num(), next = (me + 33) % omp_get_num_threads();
  long published[3];
  fill(published, 3, 10 * me);
  cells[me] = (long)published;
  recurse(me * 7 % 4, me + 1);
#pragma omp barrier
  expect_filled((long *)cells[next], 3, 10 * next);
#pragma omp barrier
}

OPAQUE static long shared_with_workers(int length) {
  long row[length], large[1000], sum = 0;
#pragma omp parallel for
  for (int i = 0; i < 1000; i++)
    large[i] = i;
#pragma omp parallel for
  for (int i = 0; i < length; i++)
    row[i] = large[999 - i];
  for (int i = 0; i < length; i++)
    sum += row[i];
  return sum;
}

int main(void) {
  run_in_every_context();
#pragma omp target teams distribute num_teams(3)
  for (int length = 1; length < 300; length += 70)
    EXPECT_EQ(shared_with_workers(length), 999 * length - sum_below(length));
  return finish();
}

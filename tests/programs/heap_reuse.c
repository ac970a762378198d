// Every thread allocates at once, blocks never overlap, and what is freed is used again, within
// a launch, by later launches and for other sizes. In all, this takes the heap many times over.
#include "check.h"
#include <devicertl.h>
#include <stdint.h>
DEVICERTL_HEAP_SIZE(8 << 20);
enum { TEAMS = 4, THREADS = 96, ALL = TEAMS * THREADS, ROUNDS = 12 };

// Marks a few words from the first to the last, so that large blocks stay cheap.
static long *marked(long words, long mark) {
  long *block = malloc(words * sizeof(long));
  EXPECT(block && (uintptr_t)block % 16 == 0);
  for (int part = 0; part <= 4; part++)
    block[(words - 1) * part / 4] = mark;
  return block;
}

static void check_and_free(long *block, long words, long mark) {
  for (int part = 0; part <= 4; part++)
    EXPECT_EQ(block[(words - 1) * part / 4], mark);
  free(block);
}

static long words_for(int thread, int round) { return 1 + (thread * 37 + round * 101) % 500; }

static void churn(void) {
#pragma omp target teams distribute parallel for num_teams(TEAMS) thread_limit(THREADS)
  for (int t = 0; t < ALL; t++) {
    long *held = marked(words_for(t, 0), t);
    for (int round = 1; round <= ROUNDS; round++) {
      long *next = marked(words_for(t, round), t + round * ALL);
      check_and_free(held, words_for(t, round - 1), t + (round - 1) * ALL);
      held = next;
    }
    free(held);
  }
}

static void freed_by_a_later_launch(long words) {
  long *blocks[ALL];
#pragma omp target teams distribute parallel for map(from : blocks)
  for (int t = 0; t < ALL; t++)
    blocks[t] = marked(words, t);
#pragma omp target teams distribute parallel for map(to : blocks)
  for (int t = 0; t < ALL; t++)
    check_and_free(blocks[ALL - 1 - t], words, ALL - 1 - t);
}

static void c_library_forms(void) {
#pragma omp target parallel num_threads(40)
  {
    long me = omp_get_thread_num(), *block = calloc(9, sizeof(long));
    for (int i = 0; i < 9; i++)
      EXPECT_EQ(block[i], 0);
    block[8] = me;
    block = realloc(block, 4000);
    EXPECT_EQ(block[8], me);
    free(block);
    free(NULL);
  }
}

int main(void) {
  churn();
  churn();
  for (long words = 100; words <= 1000; words += 150)
    freed_by_a_later_launch(words);
#pragma omp target
  for (long words = 1 << 10; words <= 1 << 18; words *= 2)
    for (int round = 0; round < 4; round++)
      check_and_free(marked(words, round), words, round);
  c_library_forms();
  return finish();
}

// Checks that work on the host and on the device. They only record the first failure, so a
// kernel that uses them needs neither printing nor the heap.
#pragma once
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define COUNT(array) ((int)(sizeof(array) / sizeof(array)[0]))
#define EXPECT_EQ(got, want) expect_equal(__LINE__, (long)(got), (long)(want))
#define EXPECT(condition) EXPECT_EQ(!!(condition), 1)
// The optimiser does not look inside such a function, so a kernel whose serial code calls one
// stays in generic mode.
#define OPAQUE __attribute__((noinline, optnone))

#pragma omp begin declare target
struct failure {
  int line;
  long got, want;
} first_failure;

static inline void expect_equal(int line, long got, long want) {
  int none = 0;
  if (got != want && __atomic_compare_exchange_n(&first_failure.line, &none, line, 0,
                                                 __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    first_failure.got = got;
    first_failure.want = want;
  }
}

// Adds atomically and returns the earlier value.
static inline long add(long *cell, long amount) {
  return __atomic_fetch_add(cell, amount, __ATOMIC_RELAXED);
}

static inline long smaller(long a, long b) { return a < b ? a : b; }

// The sum of 0, 1, ..., n - 1.
static inline long sum_below(long n) { return n * (n - 1) / 2; }

OPAQUE static void stay_generic(void) {}
#pragma omp end declare target

// Ends the program if a check has failed on either side; `context` says what was running.
static inline void stop_on_failure(const char *context) {
  if (!first_failure.line) {
#pragma omp target update from(first_failure)
  }
  if (first_failure.line) {
    printf("line %d (%s): got %ld, want %ld\n", first_failure.line, context, first_failure.got,
           first_failure.want);
    exit(1);
  }
}

static inline int finish(void) {
  stop_on_failure("whole program");
  puts("ok");
  return 0;
}

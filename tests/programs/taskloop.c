// `taskloop` runs each iteration once, makes the tasks its clauses ask for, and returns the last
// value. Task reductions work from every thread and when nested.
#include "contexts.h"
enum { N = 23 };

// Each task has its own copy of `seen`, so counting first uses counts the tasks.
#define TASKS_MADE(fewest, most, ...)                                                              \
  {                                                                                                \
    long tasks = 0, last = -1, seen = 0;                                                           \
    PRAGMA(omp taskloop firstprivate(seen) lastprivate(last) shared(tasks) __VA_ARGS__)            \
    for (int i = 0; i < N; i++) {                                                                  \
      add(&tasks, !seen++);                                                                        \
      add(&cells[i], 1);                                                                           \
      last = i;                                                                                    \
    }                                                                                              \
    EXPECT(tasks >= fewest && tasks <= most);                                                      \
    EXPECT_EQ(last, N - 1);                                                                        \
  }

static void shapes(long *cells) {
  TASKS_MADE(1, N, )
  TASKS_MADE(4, 4, num_tasks(4))
  TASKS_MADE(N, N, num_tasks(100))
  TASKS_MADE(3, 4, grainsize(5))
  TASKS_MADE(5, 5, grainsize(strict : 5))
  TASKS_MADE(1, 1, grainsize(100) if (0))
#pragma omp taskloop nogroup num_tasks(3)
  for (long i = 3 * (N - 1); i >= 0; i -= 3)
    add(&cells[i / 3], 1);
#pragma omp taskloop simd
  for (int i = 0; i < cells[N]; i++)
    add(&cells[0], 1);
#pragma omp taskwait
}

static void nested_reductions(int me) {
  long outer = me, bins[3] = {1, 1, 1}, product = 3;
#pragma omp taskgroup task_reduction(+ : outer, bins[0 : 3])
  {
#pragma omp taskloop in_reduction(+ : outer) reduction(* : product) num_tasks(2)
    for (int i = 0; i < 4; i++) {
      outer += i;
      product *= 2;
    }
    EXPECT_EQ(product, 48);
#pragma omp task in_reduction(+ : outer, bins[0 : 3])
    {
      bins[1] += 5;
#pragma omp task in_reduction(+ : outer)
      outer += 100;
    }
  }
  EXPECT_EQ(outer, me + 106);
  EXPECT(bins[0] == 1 && bins[1] == 6 && bins[2] == 1);
}

static void team_body(long *cells) {
#pragma omp single
  shapes(cells);
  EXPECT_CELLS(cells, N, 7);
  nested_reductions(omp_get_thread_num());
}

static void task_modifier_on_a_loop(void) {
  long sum = 1;
#pragma omp target map(sum)
#pragma omp parallel num_threads(37)
#pragma omp for reduction(task, + : sum)
  for (int i = 0; i < 50; i++) {
    sum++;
#pragma omp task in_reduction(+ : sum)
    sum += i;
  }
  EXPECT_EQ(sum, 51 + sum_below(50));
}

// clang passes the trip counts of these as huge ones.
static void loops_that_do_not_run(int end) {
  long ran = 0;
#pragma omp target map(ran)
  {
#pragma omp taskloop grainsize(3) shared(ran)
    for (unsigned i = 0; i < (unsigned)end; i++)
      add(&ran, 1);
#pragma omp taskloop grainsize(strict : 1) shared(ran) untied
    for (int i = 50; i < end; i += 7)
      add(&ran, 1);
#pragma omp taskloop grainsize(2) reduction(+ : ran)
    for (long i = 50; i < end; i += 3)
      ran++;
  }
  EXPECT_EQ(ran, 0);
}

// A loop that is really that long runs whole, and tasks that keep state stay apart.
static void long_loops(int trips, int grain) {
  long sum = 0, tasks = 0, seen = 0;
#pragma omp target map(sum, tasks)
  {
#pragma omp taskloop grainsize(strict : grain) reduction(+ : sum)
    for (int i = 0; i < trips; i++)
      sum += i;
#pragma omp taskloop grainsize(strict : grain) firstprivate(seen) shared(tasks)
    for (int i = 0; i < trips; i++)
      if (i % 4096 == 0)
        tasks += !seen++;
  }
  EXPECT_EQ(sum, sum_below(trips));
  EXPECT_EQ(tasks, trips / grain);
}

int main(void) {
  loops_that_do_not_run(0);
  long_loops(9 << 17, 1 << 16);
  run_in_every_context();
  task_modifier_on_a_loop();
  return finish();
}

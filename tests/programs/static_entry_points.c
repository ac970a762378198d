// The twelve `static_loop` entry points with chunks, which flang never passes, and `static_init`
// over ranges too long to run.
#include "check.h"
#include <limits.h>
#include <stdint.h>
enum { TEAMS = 3, THREADS = 37, MOST = 260, STATIC_UNCHUNKED = 34 };

struct loop {
  long hits[MOST + 1];
  int team_chunk, thread_chunk;
};

// A chunk of 0 leaves the mapping to the runtime.
static void visit(struct loop *loop, long i) {
  add(&loop->hits[i], 1);
  if (loop->team_chunk)
    EXPECT_EQ(omp_get_team_num(), i / loop->team_chunk % TEAMS);
  long within_team = loop->team_chunk ? i % loop->team_chunk : i;
  if (loop->thread_chunk && (loop->team_chunk || omp_get_num_teams() == 1))
    EXPECT_EQ(omp_get_thread_num(), within_team / loop->thread_chunk % THREADS);
}

static void expect_once(struct loop *loop, int trips) {
  for (int i = 0; i <= MOST; i++)
    EXPECT_EQ(loop->hits[i], i < trips);
}

// The host library has none of these entry points, and the host copy of a region never runs.
#if defined(__NVPTX__) || defined(__AMDGCN__)
#define ON_DEVICE(call) call
#else
#define ON_DEVICE(call) (void)loop, (void)trips, abort()
#endif

#define STATIC_LOOPS(suffix, T)                                                                    \
  typedef void body_##suffix(T, void *);                                                           \
  void __kmpc_for_static_loop_##suffix(void *, body_##suffix, void *, T, T, T, uint8_t);           \
  void __kmpc_distribute_static_loop_##suffix(void *, body_##suffix, void *, T, T, uint8_t);       \
  void __kmpc_distribute_for_static_loop_##suffix(void *, body_##suffix, void *, T, T, T, T,       \
                                                  uint8_t);                                        \
  static void visit_##suffix(T i, void *loop) { visit(loop, i); }                                  \
  static void loops_##suffix(int trips, int team_chunk, int thread_chunk) {                        \
    struct loop loop = {.thread_chunk = thread_chunk};                                             \
    PRAGMA(omp target parallel num_threads(THREADS))                                               \
    ON_DEVICE(__kmpc_for_static_loop_##suffix(0, visit_##suffix, &loop, trips, THREADS,            \
                                              loop.thread_chunk, 0));                              \
    expect_once(&loop, trips);                                                                     \
    loop = (struct loop){.team_chunk = team_chunk};                                                \
    PRAGMA(omp target teams num_teams(TEAMS))                                                      \
    ON_DEVICE(__kmpc_distribute_static_loop_##suffix(0, visit_##suffix, &loop, trips,              \
                                                     loop.team_chunk, 0));                         \
    expect_once(&loop, trips);                                                                     \
    loop = (struct loop){.team_chunk = team_chunk, .thread_chunk = thread_chunk};                  \
    PRAGMA(omp target teams num_teams(TEAMS) thread_limit(THREADS))                                \
    PRAGMA(omp parallel num_threads(THREADS))                                                      \
    ON_DEVICE(__kmpc_distribute_for_static_loop_##suffix(                                          \
        0, visit_##suffix, &loop, trips, THREADS, loop.team_chunk, loop.thread_chunk, 0));         \
    expect_once(&loop, trips);                                                                     \
  }
STATIC_LOOPS(4, int32_t)
STATIC_LOOPS(4u, uint32_t)
STATIC_LOOPS(8, int64_t)
STATIC_LOOPS(8u, uint64_t)

// The threads' ranges, in thread order, tile [0, top] exactly.
#define WHOLE_RANGE(suffix, T, Signed, top)                                                        \
  {                                                                                                \
    void __kmpc_for_static_init_##suffix(void *, int, int, int *, T *, T *, Signed *, Signed,      \
                                         Signed);                                                  \
    T lower[THREADS], upper[THREADS];                                                              \
    PRAGMA(omp target parallel num_threads(THREADS) map(from : lower, upper)) {                    \
      int me = omp_get_thread_num(), last = 0;                                                     \
      Signed stride = 1;                                                                           \
      lower[me] = 0, upper[me] = top;                                                              \
      __kmpc_for_static_init_##suffix(0, me, STATIC_UNCHUNKED, &last, &lower[me], &upper[me],      \
                                      &stride, 1, 1);                                              \
      EXPECT_EQ(last != 0, me == THREADS - 1);                                                     \
    }                                                                                              \
    for (int t = 0; t < THREADS; t++)                                                              \
      EXPECT(lower[t] == (t ? upper[t - 1] + 1 : 0) && lower[t] < upper[t]);                       \
    EXPECT(upper[THREADS - 1] == top);                                                             \
  }

int main(void) {
  static const int cases[][3] = {{0, 0, 0},    {1, 4, 2},     {MOST, 0, 0},  {MOST, 0, 3},
                                 {MOST, 7, 0}, {MOST, 80, 2}, {100, 5, 9},   {50, INT_MAX, INT_MAX}};
  for (int c = 0; c < COUNT(cases); c++) {
    loops_4(cases[c][0], cases[c][1], cases[c][2]);
    loops_4u(cases[c][0], cases[c][1], cases[c][2]);
    loops_8(cases[c][0], cases[c][1], cases[c][2]);
    loops_8u(cases[c][0], cases[c][1], cases[c][2]);
  }
  WHOLE_RANGE(4, int32_t, int32_t, INT32_MAX - 1)
  WHOLE_RANGE(4u, uint32_t, int32_t, UINT32_MAX - 1)
  WHOLE_RANGE(8, int64_t, int64_t, INT64_MAX - 1)
  WHOLE_RANGE(8u, uint64_t, int64_t, UINT64_MAX - 1)
  return finish();
}

// `distribute` runs each iteration once. An explicit chunk goes to the teams in turn, also when it
// equals the default chunk and when the loop has a reduction.
#include "check.h"
enum { MOST = 700 };

#define TEAM_IS(chunk) EXPECT_EQ(omp_get_team_num(), i / (chunk) % omp_get_num_teams())
#define LOOP(type, check, ...)                                                                     \
  {                                                                                                \
    long hits[MOST + 1] = {}, sum = 0;                                                             \
    PRAGMA(omp target teams __VA_ARGS__ num_teams(teams) reduction(+ : sum) map(hits))             \
    for (type i = 0; i < trips; i++) {                                                             \
      add(&hits[i], 1);                                                                            \
      sum += i;                                                                                    \
      check;                                                                                       \
    }                                                                                              \
    for (int i = 0; i <= MOST; i++)                                                                \
      EXPECT_EQ(hits[i], i < trips);                                                               \
    EXPECT_EQ(sum, sum_below(trips));                                                              \
  }

static void all_forms(int teams, int trips, int chunk) {
  LOOP(int, EXPECT_EQ(omp_get_num_teams(), teams), distribute)
  LOOP(unsigned long, TEAM_IS(chunk), distribute dist_schedule(static, chunk))
  LOOP(long, , distribute parallel for)
  LOOP(unsigned, , distribute parallel for simd dist_schedule(static) thread_limit(33))
  LOOP(int, TEAM_IS(128), distribute parallel for dist_schedule(static, 128) thread_limit(128))
  LOOP(unsigned, TEAM_IS(chunk), distribute parallel for dist_schedule(static, chunk))
  LOOP(long, TEAM_IS(chunk);
       EXPECT_EQ(omp_get_thread_num(), i % chunk / 3 % omp_get_num_threads()),
       distribute parallel for dist_schedule(static, chunk) schedule(static, 3) thread_limit(7))
  LOOP(int, TEAM_IS(chunk),
       distribute parallel for dist_schedule(static, chunk) schedule(dynamic, 2) thread_limit(40))
  LOOP(int, , loop)
}

int main(void) {
  all_forms(1, 0, 1);
  all_forms(5, 3, 1);
  all_forms(3, MOST, 50);
  all_forms(4, 257, 1 << 30);
  return finish();
}

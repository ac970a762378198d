// Exact and rounded reductions, at team counts on either side of the buffer's 1024 records.
#include "check.h"
#include <float.h>
#include <string.h>

struct results {
  double sum, most, parts[3];
  float narrow_sum, tiny_sum, least;
  long total, lowest;
  unsigned highest, bits, parity, mask;
};

#define CLAUSES_OF_SUMS reduction(+ : sum, parts, narrow_sum, tiny_sum)
#define SUMS(i)                                                                                    \
  sum += i, parts[i % 3] += 0.5, narrow_sum += i % 7 - 3, tiny_sum += FLT_TRUE_MIN
#define CLAUSES_OF_EXACT                                                                           \
  reduction(+ : total) reduction(max : most, highest) reduction(min : least, lowest)               \
      reduction(| : bits) reduction(^ : parity) reduction(& : mask)
#define EXACT(i)                                                                                   \
  total -= i, most = most > i * 37 % 1009 - 2000 ? most : i * 37 % 1009 - 2000,                    \
  highest = highest > i * 2654435761u ? highest : i * 2654435761u,                                 \
  least = least < 900 - i ? least : 900 - i, lowest = lowest < 5 - i ? lowest : 5 - i,             \
  bits |= 1u << i % 29, parity ^= i * 40503u, mask &= ~(1u << i % 13)

// Defines a function that runs both loops, under a directive or none.
#define REDUCE(name, DIRECTIVE)                                                                    \
  static void name(int teams, int n, struct results *out) {                                        \
    double sum = 3, most = -5000, parts[3] = {1, 2, 3};                                            \
    float narrow_sum = 1, tiny_sum = FLT_TRUE_MIN, least = 1e9;                                    \
    long total = 7, lowest = 2;                                                                    \
    unsigned highest = 9, bits = 1u << 31, parity = 5, mask = ~0u;                                 \
    DIRECTIVE(CLAUSES_OF_SUMS)                                                                     \
    for (int i = 0; i < n; i++)                                                                    \
      SUMS(i);                                                                                     \
    DIRECTIVE(CLAUSES_OF_EXACT)                                                                    \
    for (int i = 0; i < n; i++)                                                                    \
      EXACT(i);                                                                                    \
    memset(out, 0, sizeof *out);                                                                   \
    out->sum = sum, out->most = most, memcpy(out->parts, parts, sizeof parts);                     \
    out->narrow_sum = narrow_sum, out->tiny_sum = tiny_sum, out->least = least;                    \
    out->total = total, out->lowest = lowest;                                                      \
    out->highest = highest, out->bits = bits, out->parity = parity, out->mask = mask;              \
  }

#define NONE(...)
#define TEAMS(...) PRAGMA(omp target teams distribute num_teams(teams) thread_limit(2) __VA_ARGS__)
#define COMBINED(...)                                                                              \
  PRAGMA(omp target teams distribute parallel for num_teams(teams) thread_limit(2) __VA_ARGS__)
REDUCE(on_host, NONE)
REDUCE(by_teams, TEAMS)
REDUCE(by_threads, COMBINED)

// All threads run the serial code of the first kernel, and one thread that of the second.
static void around_a_region(int teams) {
  long sum = 0;
  double most = -1;
  int count = 0;
#pragma omp target teams num_teams(teams) thread_limit(2) reduction(+ : sum, count) \
    reduction(max : most)
  {
#pragma omp parallel for reduction(+ : count)
    for (int i = 0; i < 3; i++)
      count++;
    sum = 1, most = omp_get_team_num();
  }
#pragma omp target teams num_teams(teams) thread_limit(2) reduction(+ : sum, count)
  {
    stay_generic();
    sum = count = 1;
  }
  EXPECT_EQ(sum, 2 * teams);
  EXPECT_EQ(count, 4 * teams);
  EXPECT_EQ(most, teams - 1);
}

#pragma omp declare reduction(signed_product:int : omp_out *= omp_in) initializer(omp_priv = 1)

static void lookalikes(int teams) {
  int count = 0, sign = 1, private_count = 0;
  short narrow = 0;
#pragma omp target teams num_teams(teams) thread_limit(2) reduction(+ : count) \
    reduction(signed_product : sign)
  count = 1, sign = -1;
#pragma omp target teams num_teams(teams) thread_limit(2) reduction(+ : narrow)
  narrow = 1;
#pragma omp target firstprivate(private_count)
#pragma omp teams num_teams(teams) thread_limit(2) reduction(+ : private_count)
  private_count = 1;
  EXPECT_EQ(count, teams);
  EXPECT_EQ(sign, teams % 2 ? -1 : 1);
  EXPECT_EQ(narrow, teams);
  EXPECT_EQ(private_count, 0);
}

int main(void) {
  static const int counts[] = {1, 5, 1024, 1025};
  for (int c = 0; c < COUNT(counts); c++) {
    int teams = counts[c], n = 2 * teams - 1;
    struct results want, got;
    on_host(teams, n, &want);
    by_teams(teams, n, &got);
    EXPECT_EQ(memcmp(&got, &want, sizeof got), 0);
    by_threads(teams, n, &got);
    EXPECT_EQ(memcmp(&got, &want, sizeof got), 0);
    around_a_region(teams);
    lookalikes(teams);
  }
  return finish();
}

// A `teams loop` inside a separate `target`, with each clause and with regions in its body.
#include "check.h"
#include <limits.h>
enum { LENGTH = 777, ROW_LENGTH = 5 };

#define EXPECT_COUNTS(expected)                                                                    \
  for (int i = 0; i < LENGTH; i++)                                                                 \
    EXPECT_EQ(counts[i], expected);

int main(void) {
  long counts[LENGTH] = {0}, sum = 0;
  volatile int opaque_length = LENGTH;
  int length = opaque_length, largest = -1, scratch = 0, last = 0;

#pragma omp target map(tofrom : counts, sum, largest)
#pragma omp teams loop reduction(+ : sum) reduction(max : largest) private(scratch) num_teams(3)
  for (int i = 0; i < length; i++) {
    scratch = i;
    counts[i]++, sum += scratch, largest = largest > i ? largest : i;
  }
  EXPECT_COUNTS(1);
  EXPECT_EQ(sum, sum_below(LENGTH));
  EXPECT_EQ(largest, LENGTH - 1);

#pragma omp target map(tofrom : counts)
#pragma omp teams loop collapse(2) thread_limit(48)
  for (long row = 0; row < length / 7; row++)
    for (unsigned column = 0; column < 7; column++)
      counts[row * 7 + column]++;
  EXPECT_COUNTS(2);

#pragma omp target map(tofrom : counts, last)
#pragma omp teams loop lastprivate(last)
  for (last = 0; last < length; last++) {
    long row_sum = 0;
#pragma omp parallel for reduction(+ : row_sum)
    for (int column = 0; column < ROW_LENGTH; column++)
      row_sum += column;
    counts[last] += row_sum;
  }
  EXPECT_COUNTS(2 + sum_below(ROW_LENGTH));
  EXPECT_EQ(last, LENGTH);

#pragma omp target map(tofrom : counts)
#pragma omp teams loop
  for (int i = INT_MAX - length; i < INT_MAX; i++)
    counts[INT_MAX - 1 - i]++;
#pragma omp target map(tofrom : counts)
#pragma omp teams loop
  for (int i = 0; i < length - LENGTH; i++)
    counts[i]++;
  EXPECT_COUNTS(3 + sum_below(ROW_LENGTH));
  return finish();
}

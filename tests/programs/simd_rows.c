// The lanes of a warp share `simd` loops, over rows of any length and where some lanes are absent.
#include "check.h"
#include <math.h>
enum { ROWS = 75, WIDTH = 130, RESULTS = 8 };

static int starts[ROWS + 1];
static double values[ROWS * WIDTH], outputs[2][ROWS * WIDTH], results[2][ROWS][RESULTS];

// Each row has reductions, a last value, a linear variable and stores. Some rows are skipped.
#define PROCESS_ROW(simd, loop)                                                                    \
  if (row % 7 != 3) {                                                                              \
    double sum = row, largest = 3, last = -1, *result = all_results + row * RESULTS;               \
    float smallest = 100;                                                                          \
    int count = 0, cursor = 5;                                                                     \
    short bits = 1;                                                                                \
    simd for (int i = first[row]; i < first[row + 1]; i++) {                                       \
      last = input[i] + cursor;                                                                    \
      cursor += 2;                                                                                 \
      sum -= input[i] * 2;                                                                         \
      largest = input[i] > largest ? input[i] : largest;                                           \
      smallest = fminf(smallest, input[i]);                                                        \
      bits ^= i;                                                                                   \
      if (input[i] > 4)                                                                            \
        count += row;                                                                              \
      output[i] = last;                                                                            \
    }                                                                                              \
    long total = 1;                                                                                \
    loop for (long i = first[row + 1] - 1; i >= first[row]; i--) total += (long)output[i];               \
    result[0] = sum, result[1] = largest, result[2] = smallest, result[3] = count;                 \
    result[4] = bits, result[5] = total, result[6] = cursor;                                       \
    result[7] += first[row] < first[row + 1] ? last : 0;                                           \
  }
#define SIMD                                                                                       \
  _Pragma("omp simd reduction(+: sum, count) reduction(max: largest) reduction(min: smallest) \
           reduction(^: bits) lastprivate(last) linear(cursor: 2) simdlen(8)")
#define LOOP _Pragma("omp loop bind(thread) reduction(+: total)")
#define MAPS map(to : first[:ROWS + 1], input[:ROWS * WIDTH]) map(output[:ROWS * WIDTH], all_results[:ROWS * RESULTS])

static void compare_with_host(int *first, double *input) {
  double *output = outputs[1], *all_results = results[1][0];
  for (int row = 0; row < ROWS; row++)
    PROCESS_ROW(, )
  for (int i = 0; i < ROWS * WIDTH; i++)
    EXPECT_EQ(outputs[0][i], outputs[1][i]);
  for (int i = 0; i < ROWS * RESULTS; i++)
    EXPECT_EQ(results[0][i / RESULTS][i % RESULTS], all_results[i]);
}

#pragma omp declare target
__attribute__((noinline)) static double add_up(const double *row, int count) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < count; i++)
    sum += row[i];
  return sum;
}

double *latest_pair;

// The address escapes, so the caller's array is not on its stack.
__attribute__((noinline)) static void fill_pair(double *pair, double value) {
  if (value < 0)
    latest_pair = pair;
  pair[0] = pair[1] = value;
}
#pragma omp end declare target

// These loops must stay with their lanes, in their order.
static void check_serial_loops(double *input, int width) {
  int wrong_count = 0;
#pragma omp target teams distribute parallel for map(input[:ROWS * WIDTH]) reduction(+ : wrong_count)
  for (int row = 0; row < ROWS; row++) {
    double own[WIDTH], *cells = input + row * WIDTH;
#pragma omp simd
    for (int i = 0; i < width; i++)
      own[i] = cells[i] = row + i;
    wrong_count += add_up(row % 2 ? own : cells, width) != width * (2 * row + width - 1) / 2;
#pragma omp simd
    for (int i = 0; i < width; i++) {
      double pair[2];
      fill_pair(pair, cells[i]);
      cells[i] = 2 * pair[0] - pair[1];
    }
#pragma omp simd safelen(4)
    for (int i = 4; i < width; i++)
      cells[i] = cells[i - 4];
#pragma omp simd
    for (int i = 1; i < width; i++)
      cells[i - 1] = cells[i];
#pragma omp simd if (width < 0)
    for (int i = 1; i < width; i++)
      cells[i] += cells[i - 1];
    wrong_count += cells[39] != 40 * row + 60;
  }
  EXPECT_EQ(wrong_count, 0);
}

int main(int argc, char **argv) {
  int *first = starts;
  double *input = values, *output = outputs[0], *all_results = results[0][0];
  for (int row = 0; row < ROWS; row++)
    starts[row + 1] = starts[row] + (row % 5 ? row * 37 % WIDTH : row % 3);
  for (int i = 0; i < ROWS * WIDTH; i++)
    values[i] = i * 7 % 23;

#pragma omp target teams distribute parallel for MAPS
  for (int row = 0; row < ROWS; row++)
    PROCESS_ROW(SIMD, LOOP)
  compare_with_host(first, input);
#pragma omp target teams distribute num_teams(9) MAPS
  for (int row = 0; row < ROWS; row++)
    PROCESS_ROW(SIMD, LOOP)
  compare_with_host(first, input);
  check_serial_loops(input, 60 + argc);
  return finish();
}

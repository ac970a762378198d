// The host library passes small variables itself. Each map clause still means what it did.
#include <omp.h>
#include <stdio.h>
enum { N = 600, TOTAL = N * (N - 1) / 2 };

static int is_wrong;
#define EXPECT(condition) ((condition) || (is_wrong = printf("line %d: %s\n", __LINE__, #condition)))
#define ADD_UP for (int i = 0; i < N; i++) sum += i

static void check_reductions(int is_false) {
  long sum = 5;
#pragma omp target data map(to : sum)
  {
    sum = 1;
#pragma omp target teams distribute parallel for reduction(+ : sum)
    ADD_UP;
    EXPECT(sum == 1);
#pragma omp target teams distribute parallel for reduction(+ : sum) map(present, tofrom : sum)
    ADD_UP;
#pragma omp target update from(sum)
    EXPECT(sum == 5 + 2 * TOTAL);
    sum = 2;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(always, tofrom : sum)
    ADD_UP;
    EXPECT(sum == 2 + TOTAL);
  }
  sum = 3;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(to : sum)
  ADD_UP;
  EXPECT(sum == 3);
#pragma omp target teams distribute parallel for reduction(+ : sum) map(always, tofrom : sum)
  ADD_UP;
#pragma omp target teams distribute parallel for reduction(+ : sum) if (target : is_false)
  ADD_UP;
  EXPECT(sum == 3 + 2 * TOTAL);
}

static void check_scalars(void) {
  struct { double factor; char tag; } copy = {2, 'a'};
  _Alignas(64) char aligned = 0;
  int input = 7, output = 0, both = 1, pair[2] = {1, 2}, *pointer = &both;
#pragma omp target map(to : input) map(from : output) map(tofrom : aligned, pair[1:1]) firstprivate(copy)
  {
    output = input++ * copy.factor++;
    aligned = copy.tag;
    pair[1]++;
  }
  EXPECT(input == 7 && output == 14 && copy.factor == 2 && aligned == 'a' && pair[0] == 1 && pair[1] == 3);
  // The pointer must lead to the same copy as the variable.
#pragma omp target map(tofrom : both)
  *pointer += 1, both *= 10;
  EXPECT(both == 20 && !omp_target_is_present(&both, omp_get_default_device()));
#pragma omp target data map(tofrom : pair)
  {
#pragma omp target map(tofrom : pair[1:1])
    pair[1] = 9;
    EXPECT(pair[1] == 3);
  }
  EXPECT(pair[1] == 9);
}

static void check_dependences(void) {
  long sum = 0, twice = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) nowait depend(out : sum)
  ADD_UP;
#pragma omp target teams distribute parallel for reduction(+ : sum) nowait depend(inout : sum)
  ADD_UP;
#pragma omp target map(to : sum) map(from : twice) depend(in : sum)
  twice = 2 * sum;
  EXPECT(twice == 4 * TOTAL);
}

int main(int argc, char **argv) {
  // The second round follows a `nowait` construct.
  for (int round = 0; round < 2; round++) {
    check_reductions(argc > 9);
    check_scalars();
    check_dependences();
  }
  puts(is_wrong ? "wrong" : "ok");
  return is_wrong;
}

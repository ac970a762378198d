// 200 launches of the same float and double sum on the default grid must give identical bits.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int divisor = argc > 1 ? atoi(argv[1]) : 1;
  int length = (1 << 24) / divisor, launch_count = 2 + 198 / divisor;
  float expected_float = 0;
  double expected_double = 0;
  for (int launch = 0; launch < launch_count; launch++) {
    float float_sum = 0;
    double double_sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : float_sum, double_sum)
    for (int i = 0; i < length; i++) {
      double term = (i * 2654435761u % 1000003) / 7.0 - 71000;
      float_sum += (float)term;
      double_sum += term;
    }
    if (launch == 0) expected_float = float_sum, expected_double = double_sum;
    if (float_sum != expected_float || double_sum != expected_double) {
      printf("launch %d: expected %a and %a, actual %a and %a\n", launch, expected_float,
             expected_double, float_sum, double_sum);
      return 1;
    }
  }
  puts("ok");
}

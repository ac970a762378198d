// Concurrent malloc and free of 16 to 256 bytes on a full grid must return disjoint, non-null blocks.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int divisor = argc > 1 ? atoi(argv[1]) : 1;
  int team_count = (3200 + divisor - 1) / divisor;
  int error_count = 0;
#pragma omp target teams distribute parallel for num_teams(team_count) thread_limit(128) \
    reduction(+ : error_count)
  for (int i = 0; i < team_count * 128; i++)
    for (int round = 0; round < 8; round++) {
      int length = 4 + (i * 7 + round * 13) % 61, mismatch_count = 0;
      volatile int *block = malloc(length * sizeof(int));
      if (block == NULL) {
        error_count++;
        continue;
      }
      for (int j = 0; j < length; j++) block[j] = i * 64 + j;
      for (int j = 0; j < length; j++) mismatch_count += block[j] != i * 64 + j;
      error_count += mismatch_count != 0;
      free((void *)block);
    }
  if (error_count != 0) {
    printf("error_count: expected 0, actual %d\n", error_count);
    return 1;
  }
  puts("ok");
}

// A thread that reads a flag and then flushes must see the payload that a thread of another team
// wrote before its own flush and its write of the flag.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int divisor = argc > 1 ? atoi(argv[1]) : 1;
  int team_count = 2 * ((1600 + divisor - 1) / divisor), length = team_count * 64;
  int error_count = 0, received_count = 0;
  int *flags = calloc(length, sizeof(int)), *payloads = calloc(2 * length, sizeof(int));
#pragma omp target data map(to : flags[:length], payloads[:2 * length])
  for (int launch = 1; launch <= 1 + 49 / divisor; launch++) {
#pragma omp target teams distribute parallel for num_teams(team_count) thread_limit(128) \
    dist_schedule(static, 128) reduction(+ : error_count, received_count)
    for (int i = 0; i < team_count * 128; i++) {
      int index = i / 256 * 128 + i % 128, flag = 0;
      if (i / 128 % 2 == 0) {
        payloads[2 * index] = launch;
#pragma omp flush
#pragma omp atomic write
        flags[index] = launch;
      } else {
        // Reading the adjacent element, which stays 0, loads the payload's cache line early.
        error_count += ((volatile int *)payloads)[2 * index + 1];
        for (int attempt = 0; attempt < 200 && flag != launch; attempt++)
#pragma omp atomic read
          flag = flags[index];
#pragma omp flush
        if (flag == launch) received_count++, error_count += payloads[2 * index] != launch;
      }
    }
  }
  if (error_count != 0 || received_count == 0) {
    printf("stale payloads: expected 0 of at least 1, actual %d of %d\n", error_count, received_count);
    return 1;
  }
  puts("ok");
}

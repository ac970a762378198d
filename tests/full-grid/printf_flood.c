// All 100,000 short lines that one kernel prints must reach standard output.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int divisor = argc > 1 ? atoi(argv[1]) : 1;
  int expected = 100000 / divisor, actual = 0, saved_stdout = dup(STDOUT_FILENO);
  FILE *capture_file = tmpfile();
  if (capture_file == NULL) return perror("tmpfile"), 1;
  dup2(fileno(capture_file), STDOUT_FILENO);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < expected; i++) printf("line %d\n", i);
  fflush(stdout);
  dup2(saved_stdout, STDOUT_FILENO);
  rewind(capture_file);
  for (int index; fscanf(capture_file, "line %d\n", &index) == 1;) actual++;
  if (actual != expected) {
    printf("line count: expected %d, actual %d\n", expected, actual);
    return 1;
  }
  puts("ok");
}

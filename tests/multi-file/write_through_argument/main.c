// A kernel's call of another file's function (setters.c) writes the global whose address it passes.
#include <stdio.h>

#pragma omp begin declare target
int pair[2];
long single;
void set_value(int *address, int value);
void set_five(long *address);
#pragma omp end declare target

int main(int argument_count, char **arguments) {
#pragma omp target
  set_value(&pair[1], argument_count);
#pragma omp target
  set_five(&single);
#pragma omp target update from(pair, single)
  if (pair[1] != argument_count || single != 5) {
    printf("pair[1], single: expected %d 5, actual %d %ld\n", argument_count, pair[1], single);
    return 1;
  }
  puts("ok");
}

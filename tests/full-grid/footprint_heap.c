// A kernel that allocates one small block must succeed. Prints the milliseconds from the start of
// main to its completion, and the device memory then in use.
#include <dlfcn.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static void print_footprint(double start_time) {
  printf("first_kernel_ms %.1f\n", 1000 * (omp_get_wtime() - start_time));
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  int (*get_memory_info)(size_t *, size_t *) = driver ? dlsym(driver, "cuMemGetInfo_v2") : NULL;
  size_t free_bytes, total_bytes;
  if (get_memory_info && get_memory_info(&free_bytes, &total_bytes) == 0)
    printf("device_used_mib %zu\n", (total_bytes - free_bytes) >> 20);
  else
    puts("device_used_mib unavailable");
}

int main(int argc, char **argv) {
  double start_time = omp_get_wtime();
  int actual = 0;
#pragma omp target map(tofrom : actual)
  {
    volatile int *block = malloc(64);
    if (block != NULL) *block = 42, actual = *block;
    free((void *)block);
  }
  print_footprint(start_time);
  if (actual != 42) {
    printf("block value: expected 42, actual %d\n", actual);
    return 1;
  }
  puts("ok");
}

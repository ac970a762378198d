// A kernel with shallow recursion must succeed. Prints the milliseconds from the start of main to
// its completion, and the device memory then in use.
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

__attribute__((noinline)) static int compute_fibonacci(int n) {
  return n < 2 ? n : compute_fibonacci(n - 1) + compute_fibonacci(n - 2);
}

int main(int argc, char **argv) {
  double start_time = omp_get_wtime();
  int value = 6;
#pragma omp target map(tofrom : value)
  value = compute_fibonacci(value);
  print_footprint(start_time);
  if (value != 8) {
    printf("Fibonacci(6): expected 8, actual %d\n", value);
    return 1;
  }
  puts("ok");
}

// Keeps a device pointer past its allocation.
// devicertl-expect-failure: use after free: write of 4 bytes at offset 8 of an allocation (64 bytes)
// devicertl-expect-failure: use_after_free.c:10
#include <omp.h>

int main(void) {
  int *values = omp_target_alloc(64, omp_get_default_device());
  omp_target_free(values, omp_get_default_device());
#pragma omp target is_device_ptr(values)
  values[2] = 1;
}

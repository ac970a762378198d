// A hand-written kernel on the data-sharing stack and convergent regions. Each thread owns a row,
// and the lanes whose rows are long take turns to have all of them sum one.
#include <devicertl.h>
#include <omp.h>
#include <stdio.h>
enum { ROWS = 128, SHORT = 8 };

int main(void) {
  long sums[ROWS];
#pragma omp target teams distribute parallel for map(from : sums)
  for (int row = 0; row < ROWS; row++) {
    int length = row % 3 ? SHORT : 100 * row;
    sums[row] = 0;
    if (length <= SHORT) {
      for (int i = 0; i < length; i++)
        sums[row] += i;
      continue;
    }

    // A frame that the other lanes can reach, as a local variable is not.
    long *total = __kmpc_data_sharing_push_stack(sizeof(long), 0);
    *total = 0;
    uint64_t mask = __kmpc_warp_active_thread_mask();
    devicertl_convergent_buffer buffer;
    int32_t source = -1, rank, lanes;
    for (bool is_final = false; !is_final;) {
      __kmpc_kernel_convergent_simd(&buffer, mask, &is_final, &source, &rank, &lanes);
      long *theirs = (long *)devicertl_shuffle_64(mask, (uint64_t)total, source), part = 0;
      for (int i = rank, end = devicertl_shuffle_32(mask, length, source); i < end; i += lanes)
        part += i;
#pragma omp atomic
      *theirs += part;
      __kmpc_kernel_end_convergent_simd(&buffer);
    }
    sums[row] = *total;
    __kmpc_data_sharing_pop_stack(total);
  }

  for (long row = 0; row < ROWS; row++) {
    long length = row % 3 ? SHORT : 100 * row;
    if (sums[row] != length * (length - 1) / 2)
      return printf("row %ld sums to %ld\n", row, sums[row]), 1;
  }
  puts("ok");
}

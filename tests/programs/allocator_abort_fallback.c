// An allocator whose fallback trait is `abort_fb` stops the kernel when its pool runs out.
// devicertl-expect-failure: abort_fb
#include <omp.h>
#include <stdio.h>
#pragma omp requires dynamic_allocators

int main(void) {
  long address = 0;
#pragma omp target map(address)
  {
    omp_alloctrait_t traits[] = {{omp_atk_pool_size, 64}, {omp_atk_fallback, omp_atv_abort_fb}};
    address = (long)omp_alloc(1000, omp_init_allocator(omp_default_mem_space, 2, traits));
  }
  printf("survived with %lx\n", address);
}

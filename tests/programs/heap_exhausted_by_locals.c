// When the heap has no room for a warp's shared locals, no lane runs on with a null pointer.
// devicertl-expect-failure: DEVICERTL_HEAP_SIZE
#include <devicertl.h>
#include <stdio.h>
#include <stdlib.h>
DEVICERTL_HEAP_SIZE(1 << 20);

#pragma omp begin declare target
void *volatile last_address;
#pragma omp end declare target

int main(void) {
#pragma omp target
  for (size_t size = 1 << 16; size >= 1 << 10; size /= 2)
    while ((last_address = malloc(size)))
      ;
#pragma omp target parallel num_threads(64)
  {
    int *local = __kmpc_data_sharing_push_stack(sizeof(int), 0);
    *local = 1;
    last_address = local;
    __kmpc_data_sharing_pop_stack(local);
  }
  puts("survived");
}

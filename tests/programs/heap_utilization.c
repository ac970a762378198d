// At least 90% of the heap is usable for equal blocks of any size, which do not overlap. When it is
// full, allocation returns null and loses nothing.
#include "check.h"
#include <devicertl.h>
#include <stdint.h>
enum { HEAP_SIZE = 8 << 20 };
DEVICERTL_HEAP_SIZE(HEAP_SIZE);

typedef struct Block {
  struct Block *next;
} Block;

int main(void) {
  const long sizes[] = {528, 2064, 4112, 22000, 33000, 65552, 100000, 540000};
  for (int index = 0; index < COUNT(sizes); index++) {
    long size = sizes[index], block_count = 0;
#pragma omp target parallel num_threads(4) reduction(+ : block_count)
    {
      Block *list = NULL;
      for (Block *block; (block = malloc(size)); list = block, block_count++) {
        block->next = list;
        ((void **)block)[size / sizeof(void *) - 1] = block;
      }
#pragma omp barrier
      // At -O0 a check has a shared local, which needs the heap, so checks wait until there is room.
      int is_valid = !calloc(1, 2 * size + HEAP_SIZE / 8) && !aligned_alloc(64, HEAP_SIZE / 8);
      is_valid &= !list || !realloc(list, HEAP_SIZE / 4);
#pragma omp barrier
      for (Block *next; list; list = next) {
        next = list->next;
        is_valid &= ((void **)list)[size / sizeof(void *) - 1] == list;
        free(list);
      }
#pragma omp barrier
      EXPECT(is_valid);
    }
    EXPECT_EQ(smaller(block_count * size * 100 / HEAP_SIZE, 90), 90);
  }
#pragma omp target
  {
    // All of it is free again, and blocks of every kind keep a requested alignment.
    for (size_t alignment = 32; alignment <= 1 << 16; alignment *= 8) {
      void *volatile blocks[] = {aligned_alloc(alignment, 33 * alignment), aligned_alloc(alignment, 5000)};
      EXPECT(blocks[0] && blocks[1] && ((uintptr_t)blocks[0] | (uintptr_t)blocks[1]) % alignment == 0);
      free(blocks[0]), free(blocks[1]);
    }
    void *volatile whole = malloc(HEAP_SIZE / 10 * 9);
    EXPECT(whole);
    free(whole);
  }
  return finish();
}

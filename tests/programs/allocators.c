// The allocation routines with every predefined allocator, and allocators made from traits.
#include "check.h"
#include <stdint.h>
#pragma omp requires dynamic_allocators
enum { THREADS = 40 };

static void routines(omp_allocator_handle_t allocator) {
  long me = omp_get_thread_num();
  long *plain = omp_alloc(24, allocator), *zeroed = omp_calloc(5, sizeof(long), allocator);
  long *aligned = omp_aligned_alloc(256, 512, allocator);
  long *both = omp_aligned_calloc(64, 8, sizeof(long), allocator);
  EXPECT((uintptr_t)aligned % 256 == 0 && (uintptr_t)both % 64 == 0);
  EXPECT(zeroed[0] == 0 && zeroed[4] == 0 && both[0] == 0 && both[7] == 0);
  plain[2] = zeroed[4] = aligned[63] = both[7] = me + 1;
  plain = omp_realloc(plain, 800, omp_null_allocator, omp_null_allocator);
  plain[99] = me + 1;
  aligned = omp_realloc(aligned, 512 + 8, omp_default_mem_alloc, allocator);
#pragma omp barrier
  EXPECT_EQ(plain[2] + plain[99] + zeroed[4] + aligned[63] + both[7], 5 * (me + 1));
  EXPECT(!omp_realloc(plain, 0, allocator, allocator));
  omp_free(zeroed, allocator);
  omp_free(aligned, omp_default_mem_alloc);
  omp_free(both, omp_null_allocator);
  omp_free(NULL, allocator);
  EXPECT(!omp_alloc(0, allocator));
}

static omp_allocator_handle_t pool(omp_uintptr_t fallback, omp_allocator_handle_t other) {
  omp_alloctrait_t traits[] = {{omp_atk_pool_size, 4096},
                               {omp_atk_alignment, 128},
                               {omp_atk_sync_hint, omp_atv_default},
                               {omp_atk_fallback, fallback},
                               {omp_atk_fb_data, other}};
  return omp_init_allocator(omp_default_mem_space, other ? 5 : 4, traits);
}

static void traits(void) {
  omp_allocator_handle_t strict = pool(omp_atv_null_fb, 0);
  omp_allocator_handle_t lenient = pool(omp_atv_default_mem_fb, 0);
  omp_allocator_handle_t chained = pool(omp_atv_allocator_fb, strict);
  for (int round = 0; round < 3; round++) {
    void *first = omp_alloc(3000, chained), *second = omp_alloc(3000, chained);
    EXPECT(first && second && ((uintptr_t)first | (uintptr_t)second) % 128 == 0);
    EXPECT(!omp_alloc(3000, chained) && !omp_alloc(3000, strict));
    omp_free(first, chained);
    omp_free(second, omp_null_allocator);
  }
  void *beyond = omp_alloc(10000, lenient);
  EXPECT(beyond && (uintptr_t)beyond % 128 == 0);
  omp_free(beyond, lenient);

  EXPECT_EQ(omp_get_default_allocator(), omp_default_mem_alloc);
  omp_set_default_allocator(strict);
  EXPECT_EQ(omp_get_default_allocator(), strict);
  EXPECT(!omp_alloc(10000, omp_null_allocator));
  omp_set_default_allocator(omp_default_mem_alloc);
  omp_destroy_allocator(chained);
  omp_destroy_allocator(lenient);
  omp_destroy_allocator(strict);
}

static void allocate_directive_and_clause(void) {
  int copy = 5;
#pragma omp target teams num_teams(2) firstprivate(copy)
  {
    long tile[THREADS];
#pragma omp allocate(tile) allocator(omp_pteam_mem_alloc)
#pragma omp parallel for firstprivate(copy) allocate(omp_low_lat_mem_alloc : copy)
    for (int i = 0; i < THREADS; i++)
      tile[i] = copy + i + omp_get_team_num();
    EXPECT_EQ(tile[THREADS - 1], 4 + THREADS + omp_get_team_num());
  }
}

int main(void) {
  long ran = 0;
#pragma omp target parallel num_threads(THREADS) map(ran)
  {
    for (omp_allocator_handle_t a = omp_null_allocator; a <= omp_thread_mem_alloc; a++)
      routines(a);
    traits();
    // The default allocator's fallback trait gives null; the second size overflows.
    EXPECT(!omp_alloc(1ul << 60, omp_default_mem_alloc));
    EXPECT(!omp_calloc(1ul << 62, 8, omp_default_mem_alloc));
    add(&ran, 1);
  }
  EXPECT_EQ(ran, THREADS);
  allocate_directive_and_clause();
  return finish();
}

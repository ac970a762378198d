// The chunks that the dispatch entry points hand out tile the loop. Guided chunks shrink from
// about a thread's share to the size asked for, also when the range fills its type.
#include "check.h"
#include <stdint.h>
enum { THREADS = 37, MOST_CHUNKS = 4096, DYNAMIC = 35, GUIDED = 36 };

struct chunk {
  uint64_t lower, upper;
  int last;
};
static struct chunk chunks[MOST_CHUNKS];

static int by_start(const void *a, const void *b) {
  return ((const struct chunk *)a)->lower < ((const struct chunk *)b)->lower ? -1 : 1;
}

static void expect_tiling(int count, int kind, uint64_t top, uint64_t least) {
  qsort(chunks, count, sizeof *chunks, by_start);
  EXPECT(count > 1 && chunks[0].lower == 0 && chunks[count - 1].upper == top);
  for (int c = 0; c < count; c++) {
    uint64_t size = chunks[c].upper - chunks[c].lower + 1;
    EXPECT_EQ(chunks[c].last != 0, c == count - 1);
    EXPECT(size >= least || c == count - 1);
    if (c) {
      EXPECT(chunks[c].lower == chunks[c - 1].upper + 1);
      EXPECT(size <= chunks[c - 1].upper - chunks[c - 1].lower + 1);
    }
  }
  uint64_t first = chunks[0].upper + 1, final = top - chunks[count - 1].lower + 1;
  EXPECT(kind == GUIDED ? first >= top / THREADS / 4 && first <= top / THREADS + 1 : first == least);
  EXPECT(final <= least);
}

#define CLAIM_ALL(suffix, T, Signed)                                                               \
  void __kmpc_dispatch_init_##suffix(void *, int, int, T, T, Signed, Signed);                      \
  int __kmpc_dispatch_next_##suffix(void *, int, int *, T *, T *, Signed *);                       \
  static void claim_all_##suffix(int kind, T top, Signed least) {                                  \
    long count = 0;                                                                                \
    PRAGMA(omp target parallel num_threads(THREADS) map(count, chunks)) {                          \
      int me = __kmpc_global_thread_num(0), last = 0;                                              \
      T lower = 0, upper = top; /* As the compiler sets them. */                                   \
      Signed stride = 1;                                                                           \
      __kmpc_dispatch_init_##suffix(0, me, kind, 0, top, 1, least);                                \
      while (__kmpc_dispatch_next_##suffix(0, me, &last, &lower, &upper, &stride))                 \
        chunks[add(&count, 1) % MOST_CHUNKS] = (struct chunk){lower, upper, last};                 \
      __kmpc_dispatch_deinit(0, me);                                                               \
    }                                                                                              \
    EXPECT(count <= MOST_CHUNKS);                                                                  \
    expect_tiling(smaller(count, MOST_CHUNKS), kind, top, least);                                  \
    stop_on_failure(kind == GUIDED ? "guided, " #T : "dynamic, " #T);                              \
  }
int __kmpc_global_thread_num(void *);
void __kmpc_dispatch_deinit(void *, int);
CLAIM_ALL(4, int32_t, int32_t)
CLAIM_ALL(4u, uint32_t, int32_t)
CLAIM_ALL(8, int64_t, int64_t)
CLAIM_ALL(8u, uint64_t, int64_t)

int main(void) {
  claim_all_4(GUIDED, 9999, 5);
  claim_all_4(GUIDED, INT32_MAX - 1, 1 << 12);
  claim_all_4u(GUIDED, UINT32_MAX - 1, 1 << 12);
  claim_all_8(GUIDED, INT64_MAX - 1, 1l << 44);
  claim_all_8u(GUIDED, UINT64_MAX - 1, 1l << 44);
  claim_all_4(DYNAMIC, INT32_MAX - 1, 30000000);
  claim_all_4u(DYNAMIC, UINT32_MAX - 1, INT32_MAX);
  claim_all_8(DYNAMIC, 1l << 50, 3l << 41);
  claim_all_8u(DYNAMIC, 1l << 40, 1l << 39);
  return finish();
}

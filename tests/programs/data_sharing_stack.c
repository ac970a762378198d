// Seeded sequences of pushes and pops, along which lanes diverge: live frames never overlap, other
// threads can reach them, and afterwards the whole heap is free again.
#include "check.h"
#include <devicertl.h>
enum { HEAP = 16 << 20, STEPS = 60, DEEPEST = 24, THREADS = 70 };
DEVICERTL_HEAP_SIZE(HEAP);

#pragma omp begin declare target
DEVICERTL_FUNCTION void *__kmpc_alloc_shared(size_t size);
DEVICERTL_FUNCTION void __kmpc_free_shared(void *frame, size_t size);

enum kind { COMPILER, LANE, WARP, ENVIRONMENT, KINDS };

struct frame {
  enum kind kind;
  unsigned size, tag;
  // A lane's own words; in a frame that lanes share, each has a part.
  unsigned *base, *words;
  __kmpc_data_sharing_slot *slot;
  void *stack, *outer;
  uint64_t lanes;
};

// With `&frame->name`, clang would give `frame` itself a frame under the one being pushed.
#define FIELD(name) (void *)((char *)frame + offsetof(struct frame, name))

static unsigned next_random(unsigned *state) {
  *state = *state * 1664525 + 1013904223;
  return *state >> 8;
}

static void push(struct frame *frame, unsigned random, unsigned tag) {
  static const unsigned sizes[] = {4, 16, 8, 20, 32, 100, 288, 292, 1200, 5000, 17000};
  frame->kind = random % KINDS;
  frame->size = frame->kind < WARP ? sizes[random / KINDS % COUNT(sizes)] : 8;
  frame->tag = tag;
  if (frame->kind == COMPILER)
    frame->base = __kmpc_alloc_shared(frame->size);
  else if (frame->kind == LANE)
    frame->base = __kmpc_data_sharing_push_stack(frame->size, 0);
  else if (frame->kind == WARP)
    frame->base = __kmpc_data_sharing_coalesced_push_stack(64 * 8, 0);
  else {
    frame->base = __kmpc_data_sharing_environment_begin(FIELD(slot), FIELD(stack), FIELD(outer),
                                                        FIELD(lanes), 64 * 8, 0, 1);
    EXPECT(frame->lanes >> devicertl_lane() & 1);
  }
  EXPECT_EQ((uintptr_t)frame->base % 16, 0);
  frame->words = frame->base + (frame->kind < WARP ? 0 : 2 * devicertl_lane());
  // Marking every grain of small frames, and every seventeenth of large ones, keeps this quick.
  for (unsigned at = 0; at < frame->size / 4; at += at < 80 ? 4 : 68)
    frame->words[at] = tag + at;
  frame->words[frame->size / 4 - 1] = tag + frame->size / 4 - 1;
}

static void pop(struct frame *frame) {
  for (unsigned at = 0; at < frame->size / 4; at += at < 80 ? 4 : 68)
    EXPECT_EQ(frame->words[at], frame->tag + at);
  EXPECT_EQ(frame->words[frame->size / 4 - 1], frame->tag + frame->size / 4 - 1);
  if (frame->kind == COMPILER)
    __kmpc_free_shared(frame->base, frame->size);
  else if (frame->kind == ENVIRONMENT)
    __kmpc_data_sharing_environment_end(FIELD(slot), FIELD(stack), FIELD(outer), FIELD(lanes), 0);
  else
    __kmpc_data_sharing_pop_stack(frame->base);
}

OPAQUE static void wander(unsigned seed) {
  struct frame frames[DEEPEST];
  int depth = 0;
  for (unsigned step = 0, state = seed; step < STEPS; step++)
    if (depth == 0 || (depth < DEEPEST && next_random(&state) % 8 < 5))
      push(&frames[depth++], next_random(&state), seed << 16 | step << 8);
    else
      pop(&frames[--depth]);
  while (depth)
    pop(&frames[--depth]);
}
#pragma omp end declare target

static void expect_empty_heap(const char *context) {
#pragma omp target
  {
    // All of its pages but the one that bookkeeping and alignment may take from each 128.
    void *all = omp_alloc(HEAP - (HEAP >> 7) - (2 << 16), omp_default_mem_alloc);
    EXPECT(all);
    omp_free(all, omp_default_mem_alloc);
  }
  stop_on_failure(context);
}

int main(void) {
#pragma omp target teams num_teams(2) thread_limit(THREADS)
#pragma omp parallel
  {
    __kmpc_data_sharing_init_stack_spmd();
    wander(1 + omp_get_team_num() * THREADS + omp_get_thread_num());
  }
  expect_empty_heap("every thread of SPMD teams");

#pragma omp target teams num_teams(2)
  {
    __kmpc_data_sharing_init_stack();
    for (unsigned seed = 200; seed < 204; seed++)
      wander(seed + 4 * omp_get_team_num());
    // Workers reach the serial thread's frames, and each other's.
    const void *buffer;
    __kmpc_get_team_static_memory(0, NULL, 40 * sizeof(int), 0, &buffer);
    int *cells = (int *)buffer;
#pragma omp parallel num_threads(40)
    {
      int me = omp_get_thread_num(), neighbour = (me + 33) % omp_get_num_threads();
      wander(300 + me);
      struct frame own;
      push(&own, ENVIRONMENT, 1000 * me);
      cells[me] = me;
#pragma omp barrier
      unsigned *theirs = __kmpc_get_data_sharing_environment_frame(neighbour, 1);
      EXPECT_EQ(theirs[2 * (neighbour % __kmpc_get_warp_size())], 1000 * neighbour);
      EXPECT_EQ(cells[neighbour], neighbour);
#pragma omp barrier
      pop(&own);
    }
    __kmpc_restore_team_static_memory(0, 0);
  }
  expect_empty_heap("generic teams");

#pragma omp target parallel num_threads(THREADS)
  {
    const void *buffer;
    __kmpc_get_team_static_memory(1, NULL, sizeof(long), 0, &buffer);
#pragma omp single
    *(long *)buffer = 0;
    add((long *)buffer, 1);
#pragma omp barrier
    EXPECT_EQ(*(long *)buffer, omp_get_num_threads());
    __kmpc_restore_team_static_memory(1, 0);
  }
  expect_empty_heap("a buffer for an SPMD team");
  return finish();
}

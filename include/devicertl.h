/* What devicertl offers beyond omp.h and ompx.h. A mask has one bit for each lane of a warp. */
#ifndef DEVICERTL_H
#define DEVICERTL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define DEVICERTL_EXTERN extern "C"
#else
#define DEVICERTL_EXTERN extern
#endif

#if defined(__NVPTX__) || defined(__AMDGCN__)
/* Sets the size of the device heap. Write it once in a program, at file scope. */
#define DEVICERTL_HEAP_SIZE(bytes)                                                                 \
  _Pragma("omp begin declare target device_type(nohost)")                                          \
  __attribute__((aligned(16), visibility("hidden"))) char __devicertl_heap[bytes] = {0};           \
  __attribute__((visibility("hidden"))) size_t __devicertl_heap_size = (bytes);                    \
  _Pragma("omp end declare target") struct devicertl_heap_size
#define DEVICERTL_FUNCTION DEVICERTL_EXTERN
#else
#define DEVICERTL_HEAP_SIZE(bytes) struct devicertl_heap_size
/* The host compiles a target region too, but has none of these functions to link. */
#define DEVICERTL_FUNCTION DEVICERTL_EXTERN __attribute__((weak))
#endif

/* A thread's storage for one turn of a convergent region. */
typedef struct {
  uint64_t opaque[16];
} devicertl_convergent_buffer;

typedef struct __kmpc_data_sharing_slot __kmpc_data_sharing_slot;

#pragma omp begin declare target

/* Starts the runtime in an ompx_bare kernel that is built without the compiler pass. All threads
   call it first. */
DEVICERTL_FUNCTION void __devicertl_bare_init(void);

/* Prints the message once, however many threads call this, and stops the kernel. */
DEVICERTL_FUNCTION void devicertl_fail(const char *message);

/* Warp operations. Exactly the lanes of `mask` call those that exchange or wait. */
DEVICERTL_FUNCTION int32_t __kmpc_get_warp_size(void);
DEVICERTL_FUNCTION uint64_t __kmpc_warp_active_thread_mask(void);
DEVICERTL_FUNCTION void __kmpc_syncwarp(uint64_t mask);
DEVICERTL_FUNCTION uint32_t devicertl_lane(void);
DEVICERTL_FUNCTION uint64_t devicertl_lanes_below(void);
DEVICERTL_FUNCTION uint64_t devicertl_lanes_above(void);
DEVICERTL_FUNCTION uint32_t devicertl_lane_rank(uint64_t mask);
DEVICERTL_FUNCTION uint32_t devicertl_leader(uint64_t mask);
DEVICERTL_FUNCTION uint32_t devicertl_shuffle_32(uint64_t mask, uint32_t value, uint32_t source);
DEVICERTL_FUNCTION uint64_t devicertl_shuffle_64(uint64_t mask, uint64_t value, uint32_t source);

/* Each says that no environment is open: for the team (its serial thread calls it), for the calling
   thread, or for the warp (one lane calls it). The stack itself is ready when the kernel starts. */
DEVICERTL_FUNCTION void __kmpc_data_sharing_init_stack(void);
DEVICERTL_FUNCTION void __kmpc_data_sharing_init_stack_spmd(void);
DEVICERTL_FUNCTION void __kmpc_initialize_data_sharing_environment(__kmpc_data_sharing_slot *root,
                                                                   size_t size);

/* Frames that other threads can reach, aligned to 16: one for the calling lane, or one for all the
   active lanes. Each lane pops its frames in reverse order, whenever it is done with them. */
DEVICERTL_FUNCTION void *__kmpc_data_sharing_push_stack(size_t size, int16_t prefer_shared);
DEVICERTL_FUNCTION void *__kmpc_data_sharing_coalesced_push_stack(size_t size,
                                                                  int16_t prefer_shared);
DEVICERTL_FUNCTION void __kmpc_data_sharing_pop_stack(void *frame);

/* One frame for the active lanes, which other threads can look up by thread number. Each lane keeps
   the four saved values for its own call to `_end`; the frame lives until the last has left. */
DEVICERTL_FUNCTION void *__kmpc_data_sharing_environment_begin(
    __kmpc_data_sharing_slot **saved_slot, void **saved_stack, void **saved_frame,
    uint64_t *saved_lanes, size_t size, size_t default_size, int16_t has_runtime);
DEVICERTL_FUNCTION void __kmpc_data_sharing_environment_end(__kmpc_data_sharing_slot **saved_slot,
                                                            void **saved_stack, void **saved_frame,
                                                            uint64_t *saved_lanes,
                                                            int32_t is_entry_point);
DEVICERTL_FUNCTION void *__kmpc_get_data_sharing_environment_frame(int32_t thread,
                                                                   int16_t has_runtime);

/* One buffer for the team: `buffer` itself if `is_shared`, else a new frame. All the team's threads
   call these if `is_spmd`, else only its serial thread. */
DEVICERTL_FUNCTION void __kmpc_get_team_static_memory(int16_t is_spmd, const void *buffer,
                                                      size_t size, int16_t is_shared,
                                                      const void **result);
DEVICERTL_FUNCTION void __kmpc_restore_team_static_memory(int16_t is_spmd, int16_t is_shared);

/* Convergent regions. The lanes of `mask` start with `*source` at -1, and begin and end one turn for
   each of them until `*is_final`. In a parallel turn they form an OpenMP team. */
DEVICERTL_FUNCTION bool __kmpc_kernel_convergent_parallel(devicertl_convergent_buffer *buffer,
                                                          uint64_t mask, bool *is_final,
                                                          int32_t *source);
DEVICERTL_FUNCTION void __kmpc_kernel_end_convergent_parallel(devicertl_convergent_buffer *buffer);
DEVICERTL_FUNCTION bool __kmpc_kernel_convergent_simd(devicertl_convergent_buffer *buffer,
                                                      uint64_t mask, bool *is_final, int32_t *source,
                                                      int32_t *rank, int32_t *lanes);
DEVICERTL_FUNCTION void __kmpc_kernel_end_convergent_simd(devicertl_convergent_buffer *buffer);

#pragma omp end declare target

#endif

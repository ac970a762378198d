! The `omp_lib` routines work from Fortran device code: queries, settings, locks and allocators.
program fortran_api
  use omp_lib
  use iso_c_binding
  implicit none
  logical :: held(16), seen(37)
  integer :: k, chunk
  integer(omp_sched_kind) :: kind
  integer(omp_lock_kind) :: lock
  integer(omp_nest_lock_kind) :: nest
  integer(omp_allocator_handle_kind) :: allocator
  type(omp_alloctrait) :: traits(1)
  type(c_ptr) :: block

  held = .false.
  traits(1) = omp_alloctrait(omp_atk_alignment, 512)
  !$omp target map(tofrom: held) map(to: traits) map(alloc: lock, nest, kind, chunk) map(from: block)
  held(1) = .not. omp_is_initial_device()
  held(2) = .not. omp_in_parallel()
  held(3) = omp_get_level() == 0 .and. omp_get_team_size(0) == 1
  held(4) = omp_get_ancestor_thread_num(1) == -1
  held(5) = omp_get_num_teams() == 1 .and. omp_get_team_num() == 0
  held(6) = omp_get_wtick() > 0 .and. omp_get_wtime() >= 0
  held(7) = .not. omp_in_final()
  call omp_set_num_threads(5)
  held(8) = omp_get_max_threads() == 5
  call omp_set_dynamic(.false.)
  held(9) = .not. omp_get_dynamic()
  call omp_set_schedule(omp_sched_guided, 6)
  call omp_get_schedule(kind, chunk)
  held(10) = kind == omp_sched_guided .and. chunk == 6

  call omp_init_lock(lock)
  held(11) = omp_test_lock(lock)
  call omp_unset_lock(lock)
  call omp_destroy_lock(lock)
  call omp_init_nest_lock(nest)
  call omp_set_nest_lock(nest)
  held(12) = omp_test_nest_lock(nest) == 2
  call omp_unset_nest_lock(nest)
  call omp_unset_nest_lock(nest)
  call omp_destroy_nest_lock(nest)

  allocator = omp_init_allocator(omp_default_mem_space, 1, traits)
  held(13) = allocator /= omp_null_allocator
  block = omp_alloc(40_c_size_t, allocator)
  held(14) = c_associated(block)
  call omp_free(block, allocator)
  call omp_destroy_allocator(allocator)
  held(15) = omp_get_supported_active_levels() >= 1
  held(16) = omp_get_device_num() == 0
  !$omp end target

  seen = .false.
  !$omp target parallel num_threads(37) map(tofrom: seen)
  seen(omp_get_thread_num() + 1) = omp_get_num_threads() == 37 .and. omp_in_parallel()
  !$omp end target parallel

  do k = 1, size(held)
    if (.not. held(k)) then
      print *, 'check', k, 'failed'
      stop 1
    end if
  end do
  if (mod(transfer(block, 0_c_intptr_t), 512_c_intptr_t) /= 0) error stop 'alignment trait'
  if (.not. all(seen)) error stop 'a thread of the team of 37 did not see it'
  print '(a)', 'ok'
end program

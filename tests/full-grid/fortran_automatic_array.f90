! An automatic array of run-time size (4 KiB) in a device routine must be private to each thread.
module automatic_array
contains
  integer function count_mismatches(length, seed)
    !$omp declare target
    integer, value :: length, seed
    integer :: values(length), i
    do i = 1, length
      values(i) = seed + i
    end do
    count_mismatches = 0
    do i = length, 1, -1
      if (values(i) /= seed + i) count_mismatches = count_mismatches + 1
    end do
  end function
end module

program main
  use automatic_array
  character(16) :: argument
  integer :: divisor = 1, length = 1024, team_count, error_count, i
  call get_command_argument(1, argument)
  if (len_trim(argument) > 0) read (argument, *) divisor
  team_count = (3200 + divisor - 1) / divisor
  error_count = 0
  !$omp target teams distribute parallel do num_teams(team_count) thread_limit(128) &
  !$omp map(to: length) reduction(+: error_count)
  do i = 1, team_count * 128
    if (count_mismatches(length, i) /= 0) error_count = error_count + 1
  end do
  if (error_count /= 0) then
    print '(a, i0)', 'error_count: expected 0, actual ', error_count
    stop 1
  end if
  print '(a)', 'ok'
end program

! Reductions as flang lowers them: combined and on a region, at odd sizes.
program fortran_reductions
  implicit none
  call combined(1, 1, 10)
  call combined(3, 33, 0)
  call combined(7, 70, 1000)
  call combined(130, 5, 700)
  call whole_region()
  print '(a)', 'ok'
contains
  subroutine expect(what, got, want)
    character(*), intent(in) :: what
    integer, intent(in) :: got, want
    if (got == want) return
    print *, what, ': got', got, 'want', want
    stop 1
  end subroutine

  subroutine combined(teams, threads, n)
    integer, value :: teams, threads, n
    integer :: k, highest
    real(8) :: total
    logical :: found
    total = 5
    highest = 0
    found = .false.
    !$omp target teams distribute parallel do num_teams(teams) thread_limit(threads) &
    !$omp reduction(+: total) reduction(max: highest) reduction(.or.: found)
    do k = 1, n
      total = total + k
      highest = max(highest, k)
      found = found .or. k == 699
    end do
    call expect('sum', int(total), 5 + n * (n + 1) / 2)
    call expect('max', highest, n)
    call expect('or', merge(1, 0, found), merge(1, 0, n >= 699))
  end subroutine

  subroutine whole_region()
    integer :: threads
    threads = 0
    !$omp target parallel num_threads(45) reduction(+: threads)
    threads = threads + 1
    !$omp end target parallel
    call expect('threads', threads, 45)
  end subroutine
end program

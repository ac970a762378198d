! The host library keeps descriptors on the device. Each kernel still sees its array's present shape and data.
program changing_descriptors
  implicit none
  integer, allocatable, target :: a(:), b(:, :)
  integer, pointer :: p(:)
  integer :: round, i, total
  do round = 1, 4
    allocate(a(round:50 * mod(round, 2) + 60), b(3, round))
    a = round
    b = 2
    !$omp target enter data map(to: a, b)
    a = -1
    p => a
    if (round > 2) p(5:) => a
    total = 0
    !$omp target teams distribute parallel do reduction(+: total)
    do i = 1, 10
      total = total + lbound(p, 1) + size(b) + p(ubound(p, 1) - i)
    end do
    if (total /= 10 * (merge(5, round, round > 2) + 4 * round)) error stop "wrong pointer"
    call increment(a)
    if (any(a /= -1)) error stop "copied too early"
    !$omp target exit data map(from: a) map(release: b)
    call increment(a)
    if (any(a /= round + 2)) error stop "wrong values"
    deallocate(a, b)
  end do
  print "(a)", "ok"
contains
  subroutine increment(values)
    integer :: values(:), j
    !$omp target teams distribute parallel do
    do j = 1, size(values)
      values(j) = values(j) + 1
    end do
  end subroutine
end program

! Recursion that needs more than the 1 KiB of stack that CUDA gives a kernel it cannot bound.
module walks
  implicit none
contains
  recursive function walk(depth, seed) result(total)
    !$omp declare target
    integer, value :: depth, seed
    integer :: total, steps(32), i
    do i = 1, 32
      steps(i) = mod(seed * i, 101)
    end do
    total = 0
    if (depth > 0) total = walk(depth - 1, steps(mod(seed, 32) + 1) + depth)
    total = total + steps(mod(total, 32) + 1)
  end function
end module

program recursion
  use walks
  implicit none
  integer :: got(300), i
  !$omp target teams distribute parallel do map(from: got)
  do i = 1, 300
    got(i) = walk(12, i)
  end do
  do i = 1, 300
    if (got(i) /= walk(12, i)) error stop 'wrong total'
  end do
  print '(a)', 'ok'
end program

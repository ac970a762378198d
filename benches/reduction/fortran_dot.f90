! A dot product.
subroutine bench_main(size) bind(C)
  use iso_c_binding
  implicit none
  include 'bench.inc'
  integer(c_long), value :: size
  integer :: n, i
  real(8) :: total
  real(8), allocatable :: x(:), y(:)
  n = size
  x = [(mod(i, 13), i = 1, n)]
  y = [(mod(i, 7), i = 1, n)]
  !$omp target data map(to: x, y)
  do while (bench_repeat())
    call dot(n, x, y, total)
  end do
  !$omp end target data
  call bench_expect(total, dot_product(x, y))
contains
  subroutine dot(n, x, y, total)
    integer :: n, i
    real(8) :: x(n), y(n), total
    total = 0
    !$omp target teams distribute parallel do reduction(+: total)
    do i = 1, n
      total = total + x(i) * y(i)
    end do
  end subroutine
end subroutine

! The loop of reduction/fortran_dot.f90, storing each term.
subroutine bench_main(size) bind(C)
  use iso_c_binding
  implicit none
  include 'bench.inc'
  integer(c_long), value :: size
  integer :: n, i
  real(8), allocatable :: x(:), y(:), z(:)
  n = size
  x = [(mod(i, 13), i = 1, n)]
  y = [(mod(i, 7), i = 1, n)]
  allocate(z(n), source=-1d0)
  !$omp target data map(to: x, y) map(tofrom: z)
  do while (bench_repeat())
    call multiply(n, x, y, z)
  end do
  !$omp end target data
  do i = 1, n
    call bench_expect(z(i), x(i) * y(i))
  end do
contains
  subroutine multiply(n, x, y, z)
    integer :: n, i
    real(8) :: x(n), y(n), z(n)
    !$omp target teams distribute parallel do
    do i = 1, n
      z(i) = x(i) * y(i)
    end do
  end subroutine
end subroutine

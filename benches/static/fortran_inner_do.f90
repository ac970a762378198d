! Columns shared among teams, and rows among threads.
subroutine bench_main(size) bind(C)
  use iso_c_binding
  implicit none
  include 'bench.inc'
  integer(c_long), value :: size
  integer :: rows, columns, i, j
  real(8), allocatable :: x(:, :), y(:, :), z(:, :)
  rows = min(size, 1024_8)
  columns = size / rows
  x = reshape([(mod(i, 13), i = 1, rows * columns)], [rows, columns])
  y = reshape([(mod(i, 7), i = 1, rows * columns)], [rows, columns])
  allocate(z(rows, columns), source=-1d0)
  !$omp target data map(to: x, y) map(tofrom: z)
  do while (bench_repeat())
    call triad(rows, columns, x, y, z)
  end do
  !$omp end target data
  do j = 1, columns
    do i = 1, rows
      call bench_expect(z(i, j), 3 * x(i, j) + y(i, j))
    end do
  end do
contains
  subroutine triad(rows, columns, x, y, z)
    integer :: rows, columns, i, j
    real(8) :: x(rows, columns), y(rows, columns), z(rows, columns)
    !$omp target teams distribute
    do j = 1, columns
      !$omp parallel do
      do i = 1, rows
        z(i, j) = 3 * x(i, j) + y(i, j)
      end do
    end do
  end subroutine
end subroutine

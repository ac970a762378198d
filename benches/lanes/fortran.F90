! The forms of this directory in Fortran. A macro names the one that runs.
subroutine bench_main(size) bind(C)
  use iso_c_binding
  implicit none
  include 'bench.inc'
  integer(c_long), value :: size
  integer :: columns, rows, i
  real(8), allocatable :: x(:), z(:), expected(:)
  columns = LENGTH
  rows = size / columns + 1
  x = [(mod(i * 7_8, int(columns + 6, 8)), i = 1, rows * columns)]
  allocate(z(rows * columns), expected(rows * columns), source=0d0)
  call compute(columns, rows, x, expected, .false.)
  !$omp target data map(to: x) map(tofrom: z)
  do while (bench_repeat())
    call compute(columns, rows, x, z, .true.)
  end do
  !$omp end target data
  do i = 1, rows * columns
    call bench_expect(z(i), expected(i))
  end do
contains
  subroutine compute(columns, rows, x, z, is_measured)
    integer :: columns, rows, column, row, i
    real(8) :: x(columns * rows), z(columns * rows), total
    logical :: is_measured
#if defined(DISTRIBUTE_SIMD)
    if (.not. is_measured) z = 3 * x + 1
    if (.not. is_measured) return
    !$omp target teams distribute simd
    do i = 1, columns * rows
      z(i) = 3 * x(i) + 1
    end do
#elif defined(SIMD_ROWS)
    if (.not. is_measured) z(:rows) = sum(reshape(x, [columns, rows]), 1)
    if (.not. is_measured) return
    !$omp target teams distribute parallel do private(total)
    do row = 1, rows
      total = 0
      !$omp simd reduction(+: total)
      do column = 1, columns
        total = total + x((row - 1) * columns + column)
      end do
      z(row) = total
    end do
#elif defined(SHORT_ROWS)
    if (.not. is_measured) z = [(x((i - 1) / columns + 1) * x(i), i = 1, columns * rows)]
    if (.not. is_measured) return
    !$omp target teams distribute
    do row = 1, rows
      !$omp parallel do
      do column = 1, columns
        z((row - 1) * columns + column) = x(row) * x((row - 1) * columns + column)
      end do
    end do
#else
    integer :: bins(0:LENGTH + 5)
    bins = 0
    if (.not. is_measured) return
    !$omp target teams distribute parallel do reduction(+: bins)
    do i = 1, columns * rows
      bins(int(x(i))) = bins(int(x(i))) + 1
    end do
    call bench_expect(dble(sum(bins)), dble(columns * rows))
#endif
  end subroutine
end subroutine

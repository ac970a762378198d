! Each form of simd loop, short rows and an array reduction give what the host does.
program fortran_simd
  implicit none
  real(8), allocatable :: a(:, :), sums(:)
  real(8) :: total, bins(6, 5)
  integer :: i, last, counts(100)
  allocate(a(45, 70), sums(70))
  a = reshape([(mod(i * 7, 23), i = 1, size(a))], shape(a))

  call add_rows(a, 1, sums)
  if (any(sums /= sum(a, 1))) error stop "wrong row sums"
  call add_rows(a, 2, sums)
  if (any(sums /= sum(a(1:45:2, :), 1))) error stop "wrong strided sums"
  call scale_rows(45, 70, a, sums)
  if (any(sums /= maxval(a, 1)) .or. a(1, 1) /= 15) error stop "wrong maxima"

  total = 1
  !$omp target teams distribute simd reduction(+: total) map(tofrom: sums)
  do i = 1, 70
    sums(i) = i
    total = total + i
  end do
  if (total /= 2486 .or. sum(sums) /= 2485) error stop "wrong distribute simd"

  counts = 1
  bins = 2
  !$omp target teams distribute parallel do reduction(+: counts, bins) private(last)
  do i = 1, 3000
    last = mod(i * 7, 100) + 1
    counts(last) = counts(last) + 1
    bins(mod(i, 6) + 1, mod(i, 5) + 1) = bins(mod(i, 6) + 1, mod(i, 5) + 1) + 0.5d0
  end do
  if (any(counts /= 31) .or. any(bins /= 52)) error stop "wrong array reduction"
  print "(a)", "ok"
contains
  subroutine add_rows(values, step, results)
    real(8) :: values(:, :), results(:), s
    integer :: step, row, column
    !$omp target teams distribute parallel do private(s)
    do row = 1, size(values, 2)
      s = 0
      !$omp simd reduction(+: s)
      do column = 1, size(values, 1), step
        s = s + values(column, row)
      end do
      results(row) = s
    end do
  end subroutine

  subroutine scale_rows(m, n, values, results)
    integer :: m, n, row, column
    real(8) :: values(m, n), results(n), s
    !$omp target teams distribute
    do row = 1, n
      !$omp parallel do
      do column = 1, m
        values(column, row) = 2 * values(column, row)
      end do
    end do
    !$omp target teams distribute private(s)
    do row = 1, n
      s = 0
      !$omp simd reduction(max: s)
      do column = 1, m
        values(column, row) = values(column, row) + 1
        s = max(s, values(column, row))
      end do
      results(row) = s
    end do
  end subroutine
end program

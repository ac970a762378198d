! The other constructs that flang can compile for the device run their work exactly once.
! devicertl-flags: -fopenmp-version=60
program fortran_worksharing
  use omp_lib
  implicit none
  integer, parameter :: n = 150
  integer :: cells(n), grid(10, 15), counts(4), k, row

  cells = 0
  grid = 0
  counts = 0
  !$omp target parallel num_threads(70) map(tofrom: cells, grid, counts)
  !$omp single
  counts(1) = counts(1) + 1
  !$omp end single
  !$omp do
  do k = 1, n
    cells(k) = cells(k) + 1
  end do
  !$omp do collapse(2)
  do row = 1, 15
    do k = 1, 10
      grid(k, row) = grid(k, row) + cells(k * row)
    end do
  end do
  !$omp masked filter(33)
  counts(2) = omp_get_thread_num()
  !$omp end masked
  !$omp atomic update
  counts(3) = counts(3) + 42
  !$omp flush
  !$omp barrier
  !$omp masked
  counts(4) = counts(3)
  !$omp end masked
  !$omp end target parallel
  if (any(cells /= 1) .or. any(grid /= 1)) error stop 'do'
  if (any(counts /= [1, 33, 70 * 42, 70 * 42])) error stop 'single, masked or barrier'

  !$omp target teams loop map(tofrom: cells)
  do k = 1, n
    cells(k) = cells(k) + 1
  end do
  if (any(cells /= 2)) error stop 'teams loop'
  print '(a)', 'ok'
end program

! Regions inside regions, written in place and reached through a routine.
module rows
  implicit none
contains
  subroutine count_cells(row, level)
    use omp_lib
    !$omp declare target
    integer :: row(5), level, i
    !$omp parallel do
    do i = 1, 5
      row(i) = row(i) + i
      if (i == 5) level = omp_get_level()
    end do
  end subroutine
end module

program nested
  use omp_lib
  use rows
  implicit none
  integer :: cells(5, 40), levels(40), inner(40), after(40), i, j
  cells = 0
  !$omp target parallel do map(tofrom: cells) map(from: levels, inner, after)
  do j = 1, 40
    call count_cells(cells(:, j), levels(j))
    !$omp parallel
    inner(j) = 10 * omp_get_level() + omp_get_num_threads()
    !$omp end parallel
    after(j) = omp_get_level()
  end do
  if (any(levels /= 2) .or. any(inner /= 21) .or. any(after /= 1)) error stop 'wrong in a loop'

  inner = 0
  !$omp target parallel num_threads(8) map(tofrom: cells, levels, inner)
  call count_cells(cells(:, omp_get_thread_num() + 1), levels(omp_get_thread_num() + 1))
  !$omp parallel
  inner(omp_get_ancestor_thread_num(1) + 1) = 10 * omp_get_level() + omp_get_num_threads()
  !$omp end parallel
  !$omp end target parallel
  if (any(levels /= 2) .or. any(inner(:8) /= 21)) error stop 'wrong in a region'
  do i = 1, 5
    if (any(cells(i, :8) /= 2 * i) .or. any(cells(i, 9:) /= i)) error stop 'wrong cells'
  end do
  print '(a)', 'ok'
end program

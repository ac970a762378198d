! `workshare` and `workdistribute` assign each element once.
! devicertl-flags: -fopenmp-version=60
program fortran_array_statements
  implicit none
  integer :: cells(150)

  cells = 2
  !$omp target parallel num_threads(37) map(tofrom: cells)
  !$omp workshare
  cells = cells + 1
  !$omp end workshare
  !$omp end target parallel
  if (any(cells /= 3)) error stop 'workshare'

  !$omp target teams workdistribute map(tofrom: cells)
  cells = cells + 1
  !$omp end target teams workdistribute
  if (any(cells /= 4)) error stop 'workdistribute'
  print '(a)', 'ok'
end program

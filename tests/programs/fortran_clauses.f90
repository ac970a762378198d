! `if`, `proc_bind` and `cancel` on a parallel region, as flang lowers them.
program fortran_clauses
  use omp_lib
  implicit none
  integer :: sizes(2), pass

  do pass = 1, 2
    !$omp target map(tofrom: sizes) map(to: pass)
    !$omp parallel num_threads(37) if(pass == 2) proc_bind(close)
    !$omp cancel parallel
    !$omp barrier
    !$omp masked
    sizes(pass) = omp_get_num_threads()
    !$omp end masked
    !$omp end parallel
    !$omp end target
  end do
  if (any(sizes /= [1, 37])) error stop 'if or cancel'
  print '(a)', 'ok'
end program

! An error stop statement stops the kernel with its text.
! devicertl-expect-failure: Fortran ERROR STOP: the index is 70
program fortran_error_stop
  implicit none
  integer :: i
  !$omp target teams distribute parallel do
  do i = 1, 100
    if (i == 70) error stop 'the index is 70'
  end do
end program

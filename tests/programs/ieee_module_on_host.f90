! Uses ieee_arithmetic in host code only and runs one offloaded loop. Prints "ok" on success.
program ieee_module_on_host
  use, intrinsic :: ieee_arithmetic, only: ieee_is_normal
  implicit none
  integer, parameter :: element_count = 1024
  real(8) :: values(element_count), expected
  integer :: i

  values = -1.0d0
  !$omp target teams distribute parallel do map(tofrom: values)
  do i = 1, element_count
    values(i) = 2.0d0 * i
  end do

  do i = 1, element_count
    expected = 2.0d0 * i
    if (.not. ieee_is_normal(values(i)) .or. values(i) /= expected) then
      print '(a, i0, a, g0, a, g0)', 'values(', i, ') = ', values(i), ', expected ', expected
      error stop 1
    end if
  end do
  print '(a)', 'ok'
end program ieee_module_on_host

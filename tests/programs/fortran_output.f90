! Edit descriptors give the host's text, and the records of different threads do not interleave.
! devicertl-expect-output: thread  7: 7 14 21 end
! devicertl-expect-output: thread 39: 39 78 117 end
module output_cases
  implicit none
  integer, parameter :: line_count = 9, line_length = 200
contains
  subroutine format_value(x, k, lines)
    !$omp declare target
    real(8) :: x
    integer :: k, status
    character(line_length) :: lines(line_count)
    write(lines(1), *) k, x, real(x), 'a', 'b', k > 0, cmplx(x, 1), int(k, 1), 'end'
    write(lines(2), '(f10.3, f5.0, 1x, f0.2, f4.3, sp, f12.1, ss, 2p, f14.2)') x, x, real(x), x, x, x
    write(lines(3), '(e12.4, d12.3, e14.3e3, e9.3, 1p, e12.3, -1p, e12.4)') x, x, x, x, x, x
    write(lines(4), '(es12.4, es10.0, en14.3, es14.2e1, 1x, es0.3)') x, x, x, x, x
    write(lines(5), '(g12.4, g14.3e3, *(1x, g0))') x, x, x, real(x), k, .true., 'text'
    write(lines(6), '(i5, i2, 1x, i0, i6.4, i3.0, sp, i6, z9, o12, b8.3, 1x, z0)') k, k, k, k, k, k, k, k, int(k, 1), x
    write(lines(7), '(a, a2, a6, l3, 2("''", i4, :, """,") )') 'abc', 'abc', 'abc', k < 0, k, k
    write(lines(8), '(t10, a, tl6, a, tr8, 2f9.2, 3x)') 'right', 'L', cmplx(x, k)
    lines(9) = ''
    write(lines(9)(:2), '(i3)', iostat=status) k
    write(lines(9), '(l1)') status > 0
  end subroutine
end module

program fortran_output
  use output_cases
  use, intrinsic :: ieee_arithmetic
  implicit none
  integer, parameter :: case_count = 16
  real(8) :: values(case_count)
  character(line_length) :: actual(line_count, case_count), expected(line_count)
  integer :: i, k, failure_count

  values = [0d0, 1d0, -0.5d0, 0.1d0, 0.099999d0, 9.9996d0, -999.96d0, 123456.789d0, 2.5d0, -1d-5, 1d15, 3d-30, 1d-120, -0d0, &
            ieee_value(1d0, ieee_negative_inf), ieee_value(1d0, ieee_quiet_nan)]
  !$omp target teams distribute parallel do map(to: values) map(from: actual)
  do i = 1, case_count
    call format_value(values(i), (i - 4)**3, actual(:, i))
  end do

  failure_count = 0
  do i = 1, case_count
    call format_value(values(i), (i - 4)**3, expected)
    do k = 1, line_count
      if (actual(k, i) == expected(k)) cycle
      print '(a, /, a)', 'expected ' // trim(expected(k)), 'actual   ' // trim(actual(k, i))
      failure_count = failure_count + 1
    end do
  end do
  if (failure_count /= 0) error stop 1

  !$omp target parallel do
  do i = 1, 40
    print '(a, i2, ":", 3(1x, i0), a)', 'thread ', i, [(k * i, k = 1, 3)], ' end'
  end do
  print '(a)', 'ok'
end program

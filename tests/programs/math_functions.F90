! Each math intrinsic, in real and complex kinds 4 and 8, matches the host's at ordinary and special values.
#define REAL_FUNCTIONS [real(8) :: \
  abs(x), acos(x), acosh(x), aint(x), anint(x), asin(x), asinh(x), atan(x), atan2(x, y), atanh(x), \
  bessel_j0(x), bessel_j1(x), bessel_jn(3, x), bessel_y0(x), bessel_y1(x), bessel_yn(3, x), cos(x), cosh(x), dim(x, y), erf(x), \
  erfc(x), erfc_scaled(x), exp(x), fraction(x), gamma(x), hypot(x, y), log(x), log10(x), log_gamma(x), mod(x, y), \
  modulo(x, y), nearest(x, y), rrspacing(x), scale(x, n), set_exponent(x, n), sign(x, y), sin(x), sinh(x), spacing(x), sqrt(x), \
  tan(x), tanh(x), x**y, x**n, x**int(n, 8), x**2, exponent(x), asind(x), atand(x), atan2d(x, y), \
  atanpi(x), sind(y), cosd(y), tand(y), sinpi(y), nint(y), nint(y, 8), ceiling(y), floor(y), \
  bessel_jn(1, 2, y), bessel_yn(1, 2, abs(y))]
#define COMPLEX_FUNCTIONS [complex(8) :: \
  abs(z), acos(z), acosh(z), asin(z), asinh(z), atan(z), atanh(z), cos(z), cosh(z), exp(z), \
  log(z), sin(z), sinh(z), sqrt(z), tan(z), tanh(z), z / w, w / z, w**(w / 2), w**n, w**int(n, 8)]

module math_cases
  implicit none
  integer, parameter :: real_count = 63, complex_count = 21
contains
  subroutine compute_single(re, im, y, n, reals, complexes)
    !$omp declare target
    real(4), value :: re, im, y
    integer, value :: n
    real(8) :: reals(real_count)
    complex(8) :: complexes(complex_count)
    associate (x => re, z => cmplx(re, im, 4), w => cmplx(y, n, 4))
      reals = REAL_FUNCTIONS
      complexes = COMPLEX_FUNCTIONS
    end associate
  end subroutine

  subroutine compute_double(re, im, y, n, reals, complexes)
    !$omp declare target
    real(8), value :: re, im, y
    integer, value :: n
    real(8) :: reals(real_count)
    complex(8) :: complexes(complex_count)
    associate (x => re, z => cmplx(re, im, 8), w => cmplx(y, n, 8))
      reals = REAL_FUNCTIONS
      complexes = COMPLEX_FUNCTIONS
    end associate
  end subroutine

  subroutine compute(re, im, case_index, reals, complexes)
    !$omp declare target
    real(8) :: re, im, reals(real_count, 2), y
    complex(8) :: complexes(complex_count, 2)
    integer :: case_index
    y = mod(case_index, 7) * 0.75d0 - 2.125d0
    call compute_single(real(re), real(im), real(y), mod(case_index, 8) - 3, reals(:, 1), complexes(:, 1))
    call compute_double(re, im, y, mod(case_index, 8) - 3, reals(:, 2), complexes(:, 2))
  end subroutine

  ! The error is relative to `magnitude`. A NaN equals only a NaN, and an infinity only itself.
  logical function is_close(actual, expected, magnitude, tolerance)
    real(8) :: actual, expected, magnitude, tolerance
    is_close = actual == expected .or. (actual /= actual .and. expected /= expected)
    if (abs(expected) <= huge(expected)) is_close = is_close .or. abs(actual - expected) <= tolerance * magnitude
  end function
end module

program math_functions
  use math_cases
  use, intrinsic :: ieee_arithmetic
  implicit none
  integer, parameter :: value_count = 15, case_count = value_count**2
  real(8), parameter :: tolerances(2) = 16 * [real(8) :: epsilon(1.0), epsilon(1d0)]
  real(8), parameter :: min_magnitudes(2) = [real(8) :: tiny(1.0), tiny(1d0)]
  real(8) :: values(value_count), re(case_count), im(case_count), magnitude
  real(8) :: reals(real_count, 2, case_count), expected_reals(real_count, 2)
  complex(8) :: complexes(complex_count, 2, case_count), expected_complexes(complex_count, 2), actual, expected
  integer :: i, kind_index, k, failure_count

  values = [0d0, -0d0, 0.3d0, -0.7d0, 1d0, -1d0, 2.5d0, -7.25d0, 1d-20, 30d0, -60d0, 1d20, &
            ieee_value(1d0, ieee_positive_inf), ieee_value(1d0, ieee_negative_inf), ieee_value(1d0, ieee_quiet_nan)]
  re = reshape(spread(values, 1, value_count), [case_count])
  im = reshape(spread(values, 2, value_count), [case_count])
  !$omp target teams distribute parallel do map(to: re, im) map(from: reals, complexes)
  do i = 1, case_count
    call compute(re(i), im(i), i, reals(:, :, i), complexes(:, :, i))
  end do

  failure_count = 0
  do i = 1, case_count
    call compute(re(i), im(i), i, expected_reals, expected_complexes)
    do kind_index = 1, 2
      do k = 1, real_count
        magnitude = max(abs(expected_reals(k, kind_index)), min_magnitudes(kind_index))
        ! The vendors bound the absolute error of a Bessel function.
        if (k >= 11 .and. k <= 16) magnitude = max(magnitude, 2000d0)
        if (is_close(reals(k, kind_index, i), expected_reals(k, kind_index), magnitude, tolerances(kind_index))) cycle
        print *, 'real', k, 4 * kind_index, re(i), ': expected', expected_reals(k, kind_index), 'actual', reals(k, kind_index, i)
        failure_count = failure_count + 1
      end do
      do k = 1, complex_count
        actual = complexes(k, kind_index, i)
        expected = expected_complexes(k, kind_index)
        magnitude = min_magnitudes(kind_index)
        if (ieee_is_finite(expected%re)) magnitude = max(magnitude, abs(expected%re))
        if (ieee_is_finite(expected%im)) magnitude = max(magnitude, abs(expected%im))
        ! Beside a NaN, C leaves the sign of an infinity open.
        if (ieee_is_nan(expected%re + 0 * sign(1d0, expected%im)) .or. ieee_is_nan(expected%im)) then
          actual = cmplx(abs(actual%re), abs(actual%im), 8)
          expected = cmplx(abs(expected%re), abs(expected%im), 8)
        end if
        ! Any quotient with an infinite part stands for complex infinity.
        if (k == 17 .and. abs(actual) > huge(1d0) .and. abs(expected) > huge(1d0)) cycle
        if (is_close(actual%re, expected%re, magnitude, tolerances(kind_index)) .and. &
            is_close(actual%im, expected%im, magnitude, tolerances(kind_index))) cycle
        print *, 'complex', k, 4 * kind_index, real(re(i)), real(im(i)), ': expected', expected, 'actual', actual
        failure_count = failure_count + 1
      end do
    end do
  end do
  if (failure_count /= 0) error stop 1
  print '(a)', 'ok'
end program

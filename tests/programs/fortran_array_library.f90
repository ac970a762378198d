! The array intrinsics match the host's, with masks, dim arguments, strides and several types.
module array_cases
  implicit none
  integer, parameter :: capacity = 800
contains
  subroutine append(results, length, values)
    !$omp declare target
    real(8) :: results(capacity), values(:)
    integer :: length
    results(length + 1:length + size(values)) = values
    length = length + size(values)
  end subroutine

  subroutine compute(a, k, z, axis, r, n)
    !$omp declare target
    real(8) :: a(:, :), r(capacity)
    integer(2) :: k(:, :)
    complex(4) :: z(:)
    integer :: axis, n
    logical :: mask(size(a, 1), size(a, 2))
    mask = k > 0
    n = 0
    call append(r, n, [real(8) :: sum(a), sum(k, mask), product(a, mask), maxval(a), minval(k), maxval(a, k > 99), minval(k, k > 99)])
    call append(r, n, [real(8) :: norm2(a), norm2(a * 1d200), count(mask), iall(k, mask), iany(k), iparity(k), abs(sum(z)), abs(product(z))])
    call append(r, n, [real(8) :: merge(1, 0, [all(mask), any(mask), parity(mask), all(mask, axis), any(mask, axis)])])
    call append(r, n, [real(8) :: sum(a, axis), product(k, axis, mask), maxval(a, axis, mask), minval(k, axis), norm2(a, axis), count(mask, axis)])
    call append(r, n, [real(8) :: maxloc(a), minloc(k, back=.true.), maxloc(a, axis, mask), minloc(a, k > 99), findloc(k, 1), findloc(k, -2, axis)])
    call append(r, n, [real(8) :: dot_product(a(1, :), k(2, :)), aimag(dot_product(z, z(size(z):1:-1))), real(matmul(z, a))])
    call append(r, n, [real(8) :: matmul(a, transpose(k)), matmul(transpose(a), a), matmul(k, k(1, :))])
    call append(r, n, [real(8) :: cshift(a, -1, axis), cshift(k, k(:, 1), 2), cshift(a(1, :), 5), eoshift(a, 1, dim=axis), eoshift(k(2, :), -2, 7_2)])
    call append(r, n, [real(8) :: pack(a, mask), pack(k(1, :), mask(1, :), k(2, :)), unpack(pack(k, .true.), mask, -1_2), spread(a(:, 1), axis, 2)])
    call append(r, n, [real(8) :: reshape(a, [2, 4, 2], [0.5d0], [2, 3, 1]), transfer(k(:, 1), [0_1]), size(a, axis), lbound(a, axis)])
  end subroutine
end module

program fortran_array_library
  use array_cases
  implicit none
  real(8) :: a(6, 4), actual(capacity, 2), expected(capacity)
  integer(2) :: k(3, 4)
  complex(4) :: z(3)
  integer :: lengths(2), length, axis, i

  a = reshape([(mod(7 * i, 11) - 4.5d0, i = 1, size(a))], shape(a))
  k = reshape([(mod(5 * i, 7) - 3, i = 1, size(k))], shape(k))
  z = [(cmplx(i, 2 - i), i = 1, size(z))]
  !$omp target teams distribute parallel do map(to: a, k, z) map(from: actual, lengths)
  do axis = 1, 2
    call compute(a(6:1:-2, :), k, z, axis, actual(:, axis), lengths(axis))
  end do

  do axis = 1, 2
    call compute(a(6:1:-2, :), k, z, axis, expected, length)
    if (length /= lengths(axis)) error stop 'the results have another length'
    do i = 1, length
      if (abs(actual(i, axis) - expected(i)) <= 1d-6 * abs(expected(i))) cycle
      print *, 'axis', axis, 'result', i, ': expected', expected(i), 'actual', actual(i, axis)
      error stop 1
    end do
  end do
  print '(a)', 'ok'
end program

! Reductions over arrays of several ranks, types, operators and sizes, with debug information.
! devicertl-flags: -g
program fortran_array_reductions
  implicit none
  integer, parameter :: n = 700
  integer :: counts(2, 3), expected_counts(2, 3), total, i, j
  integer(1) :: bits(3)
  real :: peaks(-1:1)
  complex(8) :: sums(2)
  logical :: flags(2)
  real(8) :: bins(150)
  integer(8) :: rows(2, 5), row(2)

  bins = 1
  counts = 1; bits = 0; peaks = -1; sums = 0; flags = .true.; total = 0
  !$omp target teams distribute parallel do num_teams(5) thread_limit(70) reduction(+: counts, sums, total) &
  !$omp reduction(ior: bits) reduction(max: peaks) reduction(.and.: flags)
  do i = 1, n
    counts(mod(i, 2) + 1, mod(i, 3) + 1) = counts(mod(i, 2) + 1, mod(i, 3) + 1) + 1
    bits(mod(i, 3) + 1) = ior(bits(mod(i, 3) + 1), int(2**mod(i, 6), 1))
    peaks(mod(i, 3) - 1) = max(peaks(mod(i, 3) - 1), real(i))
    sums(mod(i, 2) + 1) = sums(mod(i, 2) + 1) + cmplx(1, i, 8)
    flags(mod(i, 2) + 1) = flags(mod(i, 2) + 1) .and. i /= 333
    total = total + i
  end do
  expected_counts = 1
  do i = 1, n
    expected_counts(mod(i, 2) + 1, mod(i, 3) + 1) = expected_counts(mod(i, 2) + 1, mod(i, 3) + 1) + 1
  end do
  if (any(counts /= expected_counts)) error stop 'counts'
  if (any(bits /= [9, 18, 36]) .or. any(peaks /= [699, 700, 698])) error stop 'bits or peaks'
  if (any(sums /= [(350, 122850), (350, 122500)]) .or. total /= 245350) error stop 'sums or total'
  if (.not. flags(1) .or. flags(2)) error stop 'flags'

  !$omp target teams distribute parallel do num_teams(3) thread_limit(40) reduction(+: bins)
  do i = 1, n
    bins(mod(i, 150) + 1) = bins(mod(i, 150) + 1) + 1
  end do
  if (any(bins(2:101) /= 6) .or. sum(bins) /= n + 150) error stop 'bins that are copied to the heap'

  counts = 0
  !$omp target teams distribute num_teams(4) reduction(+: counts) private(row) map(from: rows)
  do j = 1, 5
    row = j
    !$omp parallel do reduction(+: row)
    do i = 1, 100
      row(mod(i, 2) + 1) = row(mod(i, 2) + 1) + i
    end do
    rows(:, j) = row
    counts(2, 3) = counts(2, 3) + j
  end do
  if (any(rows(1, :) /= [(2550 + j, j = 1, 5)]) .or. any(rows(2, :) /= [(2500 + j, j = 1, 5)])) error stop 'rows'
  if (counts(2, 3) /= 15 .or. sum(counts) /= 15) error stop 'counts across teams'
  print '(a)', 'ok'
end program

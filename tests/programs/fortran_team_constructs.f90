! Sequential code runs once and shares its variables, and copyprivate, ordered, schedule and atomic work.
program fortran_team_constructs
  use omp_lib
  implicit none
  integer, parameter :: n = 96
  integer :: visits(6), reversed(n, 6), scratch(n), copies(3, 0:39), pair(2), owners(n), runs(n)
  integer :: scalar, hash, expected_hash, thread_count, chunk, i, j
  real(8) :: total, old_values(n)
  real :: remainder

  visits = 0
  !$omp target teams distribute private(scratch) map(tofrom: visits) map(from: reversed)
  do j = 1, 6
    visits(j) = visits(j) + 1
    !$omp parallel do
    do i = 1, n
      scratch(i) = i * j
    end do
    !$omp parallel do
    do i = 1, n
      reversed(i, j) = scratch(n + 1 - i)
    end do
  end do
  if (any(visits /= 1)) error stop 'the sequential code did not run once'
  if (any(reversed /= reshape([(((n + 1 - i) * j, i = 1, n), j = 1, 6)], [n, 6]))) error stop 'the private array is not shared'

  hash = 0; runs = 0; chunk = 5
  !$omp target parallel num_threads(40) private(scalar, pair) map(tofrom: hash, runs) map(from: copies, owners, thread_count)
  !$omp single
  scalar = 42
  pair = [7, 8]
  thread_count = omp_get_num_threads()
  !$omp end single copyprivate(scalar, pair)
  copies(:, omp_get_thread_num()) = [scalar, pair]
  !$omp do ordered schedule(dynamic, 2)
  do i = 1, n
    !$omp ordered
    hash = mod(3 * hash + i, 10007)
    !$omp end ordered
  end do
  !$omp do schedule(guided)
  do i = 1, n
    runs(i) = runs(i) + 1
  end do
  !$omp end do nowait
  !$omp do schedule(static, chunk)
  do i = 1, n
    owners(i) = omp_get_thread_num()
  end do
  !$omp end target parallel
  expected_hash = 0
  do i = 1, n
    expected_hash = mod(3 * expected_hash + i, 10007)
  end do
  if (thread_count /= 40 .or. any(copies /= spread([42, 7, 8], 2, 40))) error stop 'copyprivate'
  if (hash /= expected_hash .or. any(runs /= 1)) error stop 'ordered or guided'
  if (any(owners /= [((i - 1) / chunk, i = 1, n)])) error stop 'a chunk size that is a variable'

  total = 0; remainder = 0
  !$omp target teams distribute parallel do num_teams(3) thread_limit(32) dist_schedule(static, 20) schedule(dynamic) &
  !$omp map(tofrom: total, remainder) map(from: old_values, owners)
  do i = 1, n
    owners(i) = omp_get_team_num()
    !$omp atomic capture
    old_values(i) = total
    total = total + 1
    !$omp end atomic
    !$omp atomic update
    remainder = remainder - i
  end do
  if (any(owners /= [(mod((i - 1) / 20, 3), i = 1, n)])) error stop 'dist_schedule on a combined loop'
  if (total /= n .or. sum(old_values) /= n * (n - 1) / 2 .or. remainder /= -n * (n + 1) / 2) error stop 'atomic'
  print '(a)', 'ok'
end program

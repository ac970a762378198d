! Assignment, allocation, pointers, derived types and character operations work in a kernel.
module allocation_cases
  implicit none
  type row
    real, allocatable :: values(:)
    integer :: tag = 3
  end type
  type table
    type(row) :: fixed(2)
    type(row), allocatable :: rows(:)
    real, pointer :: link => null()
  end type
contains
  subroutine double_all(values)
    !$omp declare target
    integer :: values(3)
    values = 2 * values
  end subroutine

  ! Returns the number of the first check that fails, or 0.
  integer function check_arrays(n) result(failure)
    !$omp declare target
    integer :: n, status, i
    integer, allocatable, target :: a(:), b(:)
    integer, pointer :: p(:), matrix(:, :)
    character(60) :: message
    logical :: holds(8)
    a = [(i, i = 1, n)]
    a = [a, a(2:3)]
    holds(1) = size(a) == n + 2 .and. a(n + 2) == 3
    p => a(2:)
    p = a(:n + 1)
    holds(2) = a(2) == 1 .and. a(n + 1) == n .and. associated(p, a(2:)) .and. .not. associated(p, a)
    allocate(b(-1:n), source=7)
    allocate(b(2), stat=status, errmsg=message)
    holds(3) = status /= 0 .and. lbound(b, 1) == -1 .and. b(n) == 7
    call move_alloc(b, a)
    holds(4) = .not. allocated(b) .and. ubound(a, 1) == n
    p => a(-1:3:2)
    call double_all(p)
    holds(5) = all(a(-1:3) == [14, 7, 14, 7, 14])
    matrix(0:1, 1:2) => a
    holds(6) = matrix(0, 2) == 14 .and. matrix(1, 2) == 7
    allocate(b, mold=a)
    deallocate(a, b, stat=status)
    holds(7) = status == 0
    allocate(p(2_8**40), stat=status)
    ! Reading the address keeps the optimizer from removing the allocation.
    holds(8) = status /= 0 .or. loc(p) == n
    failure = findloc(holds, .false., 1)
  end function

  integer function check_types(n) result(failure)
    !$omp declare target
    integer :: n
    type(table) :: original, copy
    logical :: holds(3)
    allocate(original%rows(n))
    holds(1) = original%rows(n)%tag == 3 .and. .not. (allocated(original%rows(n)%values) .or. associated(original%link))
    original%rows(2)%values = [1.0, 2.0]
    original%fixed(2) = original%rows(2)
    copy = original
    original%rows(2)%values = 0
    original%fixed(2)%values = 0
    holds(2) = copy%rows(2)%values(2) == 2 .and. copy%fixed(2)%values(1) == 1
    copy%rows = copy%rows(2:3)
    holds(3) = size(copy%rows) == 2 .and. copy%rows(1)%values(2) == 2
    failure = findloc(holds, .false., 1)
  end function

  integer function check_text(word, n) result(failure)
    !$omp declare target
    character(*) :: word
    integer :: n
    character(:), allocatable :: text
    character(4) :: names(3)
    logical :: holds(6)
    text = trim(word) // repeat('ab', n)
    holds(1) = len(text) == 6 + 2 * n .and. text(6:8) == 'eab' .and. len_trim(word) == 6
    holds(2) = index(text, 'ab') == 7 .and. index(text, 'ab', .true.) == 5 + 2 * n .and. index(text, 'x') == 0
    holds(3) = scan(word, 'ed') == 5 .and. verify(word, ' e', .true.) == 5
    holds(4) = adjustl(word) == 'code' .and. adjustr(word) == '    code' .and. word < 'a' .and. lgt(word, ' ')
    names = [character(4) :: 'b', word(3:), 'ab']
    holds(5) = maxval(names) == 'code' .and. minloc(names, 1) == 3 .and. findloc(names, 'b', 1) == 1
    holds(6) = all(index(names, 'b') == [1, 0, 2]) .and. max(names(1), names(3)) == 'b'
    failure = findloc(holds, .false., 1)
  end function
end module

program fortran_allocation
  use allocation_cases
  implicit none
  integer :: failures(3, 4:9), n
  character(8) :: word

  word = '  code'
  !$omp target teams distribute parallel do map(to: word) map(from: failures)
  do n = 4, 9
    failures(:, n) = [check_arrays(n), check_types(n), check_text(word, n)]
  end do
  if (any(failures /= 0)) then
    print *, 'the first checks that fail:', failures
    error stop 1
  end if
  print '(a)', 'ok'
end program

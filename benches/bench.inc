! The part of bench.h that Fortran microkernels use.
interface
  logical(c_bool) function bench_repeat() bind(C)
    import
  end function
  subroutine bench_expect(got, want) bind(C)
    import
    real(c_double), value :: got, want
  end subroutine
end interface

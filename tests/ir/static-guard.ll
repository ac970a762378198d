;--- guards
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

@_ZGVZ1a = internal global i8 0
@_ZGVZ1b = linkonce_odr global i64 0
@_ZGVZ1c = linkonce_odr global i8 0
@_ZGVN1d = linkonce_odr global i64 0
@_ZGVZ1e = internal global i64 0

; CHECK: @_ZGVZ1a1 = internal global i64 0, align 8
; CHECK-LABEL: @pos_narrow(
; CHECK: call i32 @__cxa_guard_acquire(ptr @_ZGVZ1a1)
; CHECK: call void @__cxa_guard_release(ptr @_ZGVZ1a1)
define i8 @pos_narrow() {
  %is_initialized = load i8, ptr @_ZGVZ1a
  store i8 1, ptr @_ZGVZ1a
  ret i8 %is_initialized
}

; CHECK-LABEL: @pos_wide(
; CHECK: call i32 @__cxa_guard_acquire(ptr @_ZGVZ1b)
define i8 @pos_wide() {
  %is_initialized = load i8, ptr @_ZGVZ1b
  store i8 1, ptr @_ZGVZ1b
  ret i8 %is_initialized
}

define i8 @neg_narrow_and_exported() {
  %is_initialized = load i8, ptr @_ZGVZ1c
  store i8 1, ptr @_ZGVZ1c
  ret i8 %is_initialized
}

define i8 @neg_not_local() {
  %is_initialized = load i8, ptr @_ZGVN1d
  store i8 1, ptr @_ZGVN1d
  ret i8 %is_initialized
}

define i8 @neg_other_value() {
  %is_initialized = load i8, ptr @_ZGVZ1e
  store i8 2, ptr @_ZGVZ1e
  ret i8 %is_initialized
}

@_ZGVZ1f = internal global i64 0
define i8 @neg_atomic() {
  %is_initialized = load atomic i8, ptr @_ZGVZ1f acquire, align 8
  store i8 1, ptr @_ZGVZ1f
  ret i8 %is_initialized
}

@_ZGVZ1g = internal global i64 0
define i8 @neg_never_set() {
  %is_initialized = load i8, ptr @_ZGVZ1g
  ret i8 %is_initialized
}

@_ZGVZ1h = internal global i64 0
define i8 @neg_other_use() {
  %is_initialized = load i8, ptr @_ZGVZ1h
  call void @external(ptr @_ZGVZ1h)
  store i8 1, ptr @_ZGVZ1h
  ret i8 %is_initialized
}

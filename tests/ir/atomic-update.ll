;--- updates
target datalayout = "p5:32:32-A5"
target triple = "amdgcn-amd-amdhsa"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!llvm.ident = !{!1}
!1 = !{!"flang version 22"}

; CHECK-LABEL: @pos_addition(
; CHECK-NOT: load atomic
; CHECK: [[OLD:%.*]] = atomicrmw fadd ptr %address, double %term monotonic, align 8, !amdgpu.no.fine.grained.memory
; CHECK-NOT: cmpxchg
; CHECK: ret double [[OLD]]
define double @pos_addition(ptr %address, double %term, ptr %temporary) {
entry:
  %initial = load atomic i64, ptr %address monotonic, align 8
  br label %loop
loop:
  %bits = phi i64 [ %initial, %entry ], [ %seen, %loop ]
  %old = bitcast i64 %bits to double
  %sum = fadd double %term, %old
  store double %sum, ptr %temporary
  %new = load i64, ptr %temporary
  %pair = cmpxchg ptr %address, i64 %bits, i64 %new monotonic monotonic
  %seen = extractvalue { i64, i1 } %pair, 0
  %is_done = extractvalue { i64, i1 } %pair, 1
  br i1 %is_done, label %exit, label %loop
exit:
  ret double %old
}

; CHECK-LABEL: @pos_subtraction(
; CHECK: [[NEGATED:%.*]] = fneg double %term
; CHECK-NEXT: atomicrmw fadd ptr %address, double [[NEGATED]]
define double @pos_subtraction(ptr %address, double %term, ptr %temporary) {
entry:
  %initial = load atomic i64, ptr %address monotonic, align 8
  br label %loop
loop:
  %bits = phi i64 [ %initial, %entry ], [ %seen, %loop ]
  %old = bitcast i64 %bits to double
  %sum = fsub double %old, %term
  store double %sum, ptr %temporary
  %new = load i64, ptr %temporary
  %pair = cmpxchg ptr %address, i64 %bits, i64 %new monotonic monotonic
  %seen = extractvalue { i64, i1 } %pair, 0
  %is_done = extractvalue { i64, i1 } %pair, 1
  br i1 %is_done, label %exit, label %loop
exit:
  ret double %old
}

; REMARK: the update is not one addition or subtraction of reals
define double @neg_product(ptr %address, double %term, ptr %temporary) {
entry:
  %initial = load atomic i64, ptr %address monotonic, align 8
  br label %loop
loop:
  %bits = phi i64 [ %initial, %entry ], [ %seen, %loop ]
  %old = bitcast i64 %bits to double
  %sum = fmul double %old, %term
  store double %sum, ptr %temporary
  %new = load i64, ptr %temporary
  %pair = cmpxchg ptr %address, i64 %bits, i64 %new monotonic monotonic
  %seen = extractvalue { i64, i1 } %pair, 0
  %is_done = extractvalue { i64, i1 } %pair, 1
  br i1 %is_done, label %exit, label %loop
exit:
  ret double %old
}

; REMARK: the variable is not the first operand of the subtraction
define double @neg_reversed(ptr %address, double %term, ptr %temporary) {
entry:
  %initial = load atomic i64, ptr %address monotonic, align 8
  br label %loop
loop:
  %bits = phi i64 [ %initial, %entry ], [ %seen, %loop ]
  %old = bitcast i64 %bits to double
  %sum = fsub double %term, %old
  store double %sum, ptr %temporary
  %new = load i64, ptr %temporary
  %pair = cmpxchg ptr %address, i64 %bits, i64 %new monotonic monotonic
  %seen = extractvalue { i64, i1 } %pair, 0
  %is_done = extractvalue { i64, i1 } %pair, 1
  br i1 %is_done, label %exit, label %loop
exit:
  ret double %old
}

define double @neg_doubled(ptr %address, double %term, ptr %temporary) {
entry:
  %initial = load atomic i64, ptr %address monotonic, align 8
  br label %loop
loop:
  %bits = phi i64 [ %initial, %entry ], [ %seen, %loop ]
  %old = bitcast i64 %bits to double
  %sum = fadd double %old, %old
  store double %sum, ptr %temporary
  %new = load i64, ptr %temporary
  %pair = cmpxchg ptr %address, i64 %bits, i64 %new monotonic monotonic
  %seen = extractvalue { i64, i1 } %pair, 0
  %is_done = extractvalue { i64, i1 } %pair, 1
  br i1 %is_done, label %exit, label %loop
exit:
  ret double %old
}

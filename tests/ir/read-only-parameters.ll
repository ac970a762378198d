;--- kernels
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK: @pos_reads_devicertl_record = global [5 x i64] [i64 0, i64 0, i64 0, i64 6, i64 0]
; CHECK: @neg_changes_devicertl_record = global [5 x i64] zeroinitializer
@pos_reads_devicertl_record = global [5 x i64] zeroinitializer
@neg_changes_devicertl_record = global [5 x i64] zeroinitializer

define ptx_kernel void @pos_reads(ptr %unused, ptr %loaded, ptr %copied) {
  %local = alloca [48 x i8]
  %field = getelementptr i8, ptr %loaded, i64 24
  load i64, ptr %field
  call void @llvm.memcpy.p0.p0.i64(ptr %local, ptr %copied, i64 48, i1 false)
  ret void
}

define ptx_kernel void @neg_changes(ptr %written, ptr %stored, ptr %passed, ptr %overwritten, ptr %source) {
  store ptr %stored, ptr %written
  call void @external(ptr %passed)
  call void @llvm.memcpy.p0.p0.i64(ptr %overwritten, ptr %source, i64 48, i1 false)
  ret void
}

;--- functions
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK: define void @pos_writes_argument(ptr %address) {
define void @pos_writes_argument(ptr %address) memory(argmem: write) {
  ret void
}

; CHECK: call void @pos_writes_argument(ptr null){{$}}
define void @pos_call() {
  call void @pos_writes_argument(ptr null) memory(argmem: write)
  ret void
}

define void @neg_reads_anything(ptr %address) memory(read) {
  ret void
}

define void @neg_accesses_nothing(ptr %address) memory(none) {
  ret void
}

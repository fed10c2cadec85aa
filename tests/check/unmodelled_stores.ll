; GlobalISel keeps the memcpy whole at first, and gfx1250 scales the offset of the indexed store.
target triple = "amdgcn-amd-amdhsa"

define i32 @in_the_frame(i32 %n, ptr %from) {
  %copy = alloca [14 x i32], align 8, addrspace(5)
  call void @llvm.memcpy.p5.p0.i64(ptr addrspace(5) align 8 %copy, ptr align 8 %from, i64 56, i1 false)
  %index = and i32 %n, 7
  %at = getelementptr inbounds nuw i32, ptr addrspace(5) %copy, i32 %index
  store i32 %n, ptr addrspace(5) %at
  %first = load volatile i32, ptr addrspace(5) %copy
  ret i32 %first
}

define i32 @in_global_memory(ptr addrspace(1) %to, i8 %byte) {
  call void @llvm.memset.p1.i64(ptr addrspace(1) align 4 %to, i8 %byte, i64 16, i1 false)
  %first = load volatile i32, ptr addrspace(1) %to
  ret i32 %first
}

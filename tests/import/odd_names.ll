; Names with spaces, a loop, a stack object, inline assembly and a call.
target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()
declare void @ext(i32)
define amdgpu_kernel void @"my kernel-1"(ptr addrspace(1) %p, i32 %n) #0 {
entry:
  %a = alloca [4 x i32], align 4, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %c = icmp slt i32 %id, %n
  br i1 %c, label %"the loop", label %0
"the loop":
  %i = phi i32 [0, %entry], [%j, %"the loop"]
  %g = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store volatile i32 %i, ptr addrspace(5) %g
  store volatile i32 %i, ptr addrspace(5) %a
  %j = add i32 %i, 1
  %d = icmp slt i32 %j, %id
  br i1 %d, label %"the loop", label %0
0:
  %x = call i32 asm "v_mov $0, $1 ; a\0A b", "=v,v"(i32 %id)
  call void @ext(i32 %x)
  ret void
}
define float @f(float %x, ptr addrspace(1) %p) #0 {
  %y = load float, ptr addrspace(1) %p
  %z = fadd nnan float %x, %y
  ret float %z
}
attributes #0 = { "target-cpu"="gfx908" }

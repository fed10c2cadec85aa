; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -o - %s
; The fence must wait for the store of the iteration before.
define amdgpu_kernel void @fence_in_loop(ptr addrspace(1) %flag, ptr addrspace(1) %data, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  fence syncscope("agent-one-as") release
  store atomic i32 %i, ptr addrspace(1) %flag syncscope("agent-one-as") monotonic, align 4
  store i32 %i, ptr addrspace(1) %data
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

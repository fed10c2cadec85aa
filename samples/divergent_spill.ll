; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -o - %s
; A small kernel with something for every column: a divergent branch, a PHI, copies to and
; from an AGPR, and a spill, as only 8 VGPRs are allowed.
define amdgpu_kernel void @divergent_spill(ptr addrspace(1) %out) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %old = load volatile i32, ptr addrspace(1) %slot
  %low = icmp ult i32 %lane, 20
  br i1 %low, label %then, label %join

then:
  %sum = add i32 %old, 5
  %parked = call i32 asm sideeffect "; park $0", "=a,0"(i32 %sum)
  br label %join

join:
  %value = phi i32 [ %old, %entry ], [ %parked, %then ]
  call void asm sideeffect "; use all", "~{v[0:7]},~{a[0:7]}"()
  store i32 %value, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-num-vgpr"="8" }

; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -o - %s
define amdgpu_kernel void @k(ptr addrspace(1) %p, ptr addrspace(3) %l) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %q = getelementptr i32, ptr addrspace(1) %p, i32 %t
  %a = load i32, ptr addrspace(1) %q
  store i32 %t, ptr addrspace(3) %l
  fence syncscope("workgroup") release, !mmra !0
  store i32 %a, ptr addrspace(3) %l
  ret void
}
!0 = !{!"amdgpu-synchronize-as", !"local"}

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @flat_grid(ptr addrspace(1) %out) "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-z" {
  %x = call i32 @llvm.amdgcn.workgroup.id.x()
  %y = call i32 @llvm.amdgcn.workgroup.id.y()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 %y, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @deep_grid(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workgroup.id.x()
  %y = call i32 @llvm.amdgcn.workgroup.id.y()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 %y, ptr addrspace(1) %to
  ret void
}

define void @callee(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workgroup.id.x()
  %y = call i32 @llvm.amdgcn.workgroup.id.y()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 %y, ptr addrspace(1) %to
  ret void
}

; blockIdx.x * blockDim.x + threadIdx.x, as clang writes it for HIP.
define amdgpu_kernel void @global_id(ptr addrspace(1) %out, i8 %odd) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %at = getelementptr i8, ptr addrspace(4) %hidden, i64 12
  %narrow = load i16, ptr addrspace(4) %at, align 4, !range !{i16 1, i16 1025}
  %size = zext i16 %narrow to i32
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %group, %size
  %id = add i32 %first, %item
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %size, ptr addrspace(1) %to
  ret void
}

; Correct code that exercises divergence, carries, selects, calls, the stack and whole-wave mode.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @diamond(ptr addrspace(1) %out, ptr addrspace(1) %in, i64 %offset, i32 %n) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %tid
  %x = load i32, ptr addrspace(1) %p
  %low = icmp ult i32 %x, 20
  br i1 %low, label %then, label %else
then:
  %a = mul i32 %x, %tid
  store i32 %a, ptr addrspace(1) %p
  br label %join
else:
  %b = load volatile i32, ptr addrspace(1) %out
  br label %join
join:
  %y = phi i32 [ %a, %then ], [ %b, %else ]
  %few = icmp slt i32 %n, 9
  %k = select i1 %few, i32 %n, i32 77
  %z = sub i32 %y, %k
  %q = getelementptr i32, ptr addrspace(1) %out, i64 %offset
  store i32 %z, ptr addrspace(1) %q
  ret void
}

define i32 @search(ptr addrspace(1) %table, i32 %key, i32 %limit) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %again ]
  %p = getelementptr i32, ptr addrspace(1) %table, i32 %i
  %x = load i32, ptr addrspace(1) %p
  %found = icmp eq i32 %x, %key
  br i1 %found, label %done, label %again
again:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %limit
  br i1 %more, label %loop, label %done
done:
  %at = phi i32 [ %i, %loop ], [ -1, %again ]
  %r = mul i32 %at, %key
  ret i32 %r
}

define void @caller(ptr addrspace(1) %out, i32 %i, float %f) {
  %buffer = alloca [40 x i32], addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %buffer, i32 %i
  store volatile i32 %i, ptr addrspace(5) %slot
  %r = call float @callee(ptr addrspace(5) %buffer, float %f)
  %s = fadd float %r, %f
  store float %s, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @reduce(ptr addrspace(1) %out) {
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %tid, i32 0)
  %left = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %all, i32 273, i32 15, i32 15, i1 false)
  %sum = add i32 %all, %left
  %result = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %sum)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

declare float @callee(ptr addrspace(5), float)

define amdgpu_kernel void @read_back(ptr addrspace(3) %tile, ptr addrspace(1) %out, float %scale) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr float, ptr addrspace(3) %tile, i32 %id
  %first = uitofp i32 %id to float
  %scaled = fmul float %first, %scale
  store volatile float %scaled, ptr addrspace(3) %own
  %back = load volatile float, ptr addrspace(3) %own
  %sum = fadd float %back, %first
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %sum, ptr addrspace(1) %to
  ret void
}

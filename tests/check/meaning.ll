; Correct code whose instructions have a meaning that is easy to miss.
target triple = "amdgcn-amd-amdpal"

define amdgpu_gfx void @indexed(ptr addrspace(1) %out, <16 x i32> %v, i32 inreg %i, i32 %j) {
  %next = add i32 %i, 1
  %a = extractelement <16 x i32> %v, i32 %next
  %sparse = insertelement <16 x i32> poison, i32 %a, i32 3
  %w = insertelement <16 x i32> %sparse, i32 7, i32 %i
  %b = extractelement <16 x i32> %w, i32 %j
  %x = insertelement <16 x i32> %v, i32 %b, i32 %next
  store <16 x i32> %x, ptr addrspace(1) %out
  ret void
}

define amdgpu_gfx i32 @frozen_poison(i32 %n) {
entry:
  %first = freeze i32 poison
  br label %loop
loop:
  %v = phi i32 [ %first, %entry ], [ %next, %loop ]
  %next = mul i32 %v, 3
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}

define amdgpu_gfx void @scc_through_assembly() {
  %c = call i1 asm sideeffect "; sets $0", "={scc}"()
  call void asm sideeffect "; reads $0", "{scc}"(i1 %c)
  ret void
}

define amdgpu_gfx void @scc_in_an_address() {
  %near = alloca [5000 x i32], align 64, addrspace(5)
  %far = alloca i32, addrspace(5)
  call void asm sideeffect "; $0", "v"(ptr addrspace(5) %near)
  call void asm sideeffect "; $0 $1", "{s55},{scc}"(ptr addrspace(5) %far, i32 0)
  ret void
}

define amdgpu_gfx half @half_polynomial(half %x, half %y) {
  %a = call half @llvm.fma.f16(half %x, half %y, half 0xH3148)
  %b = call half @llvm.fma.f16(half %a, half %x, half %y)
  %c = fmul half %a, %b
  ret half %c
}

declare amdgpu_gfx i32 @callee(i32)

define amdgpu_gfx_whole_wave i32 @whole_wave_caller(i1 %active, i32 %a) {
  %x = select i1 %active, i32 %a, i32 5
  %y = call amdgpu_gfx i32 @callee(i32 %x)
  %z = add i32 %y, 1
  ret i32 %z
}

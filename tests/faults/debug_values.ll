; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -o - %s
define i32 @twice(i32 %x) !dbg !3 {
  %y = shl i32 %x, 1, !dbg !6
    #dbg_value(i32 %y, !5, !DIExpression(), !6)
  %z = xor i32 %y, %x, !dbg !6
  ret i32 %z, !dbg !6
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "twice.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "twice", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "doubled", scope: !3, file: !1, line: 2, type: !7)
!6 = !DILocation(line: 2, column: 7, scope: !3)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)

; An object as compiler/middle/program.h describes it, from no source language. Two processes run at once, joined by
; a stream of 512-bit items. Each has a master of its own, and the second keeps state from call to call.
target triple = "x86_64-pc-linux-gnu"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"

@stream.rows = external global <16 x i32>
@calls = internal global i32 100

declare i32 @__weft_stream_read(ptr, ptr, i32, i32)
declare i32 @__weft_stream_write(ptr, ptr, i32, i32)

define internal void @produce(ptr %in, i32 %count) {
entry:
  %item = alloca <16 x i32>
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr <16 x i32>, ptr %in, i32 %i
  %row = load <16 x i32>, ptr %from, align 64
  store <16 x i32> %row, ptr %item
  %sent = call i32 @__weft_stream_write(ptr @stream.rows, ptr %item, i32 64, i32 1)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %end
end:
  ret void
}

; It adds the number of the call to each row's second word, and stops after a row whose first word is 0.
define internal void @consume(ptr %out) {
entry:
  %item = alloca <16 x i32>
  %call = load i32, ptr @calls
  %later = add i32 %call, 1
  store i32 %later, ptr @calls
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %received = call i32 @__weft_stream_read(ptr @stream.rows, ptr %item, i32 64, i32 1)
  %row = load <16 x i32>, ptr %item
  %second = extractelement <16 x i32> %row, i32 1
  %sum = add i32 %second, %call
  %stamped = insertelement <16 x i32> %row, i32 %sum, i32 1
  %to = getelementptr <16 x i32>, ptr %out, i32 %i
  store <16 x i32> %stamped, ptr %to, align 64
  %next = add i32 %i, 1
  %first = extractelement <16 x i32> %row, i32 0
  %more = icmp ne i32 %first, 0
  br i1 %more, label %loop, label %end
end:
  ret void
}

define spir_kernel void @network(ptr "weft-master"="results" %out, ptr "weft-master"="samples" %in, i32 %count)
    !kernel_arg_addr_space !1 !kernel_arg_access_qual !2 !kernel_arg_type !3 !kernel_arg_base_type !3
    !kernel_arg_type_qual !4 !kernel_arg_name !5 {
  call void @produce(ptr %in, i32 %count) #0
  call void @consume(ptr %out) #0
  ret void
}

attributes #0 = { noinline "weft-process"="core.ll:1" }

!weft.hint = !{!0}
!0 = !{!"weft.hint", !"dataflow", !"dataflow", !"", !"core.ll", i32 1, i32 0, i32 0, i32 0}
!1 = !{i32 1, i32 1, i32 0}
!2 = !{!"none", !"none", !"none"}
!3 = !{!"uint16*", !"uint16*", !"uint"}
!4 = !{!"restrict", !"restrict", !""}
!5 = !{!"out", !"in", !"count"}

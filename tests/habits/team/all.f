// What a team gives to any simulator.
-sv -timescale 1ns/1ps
+incdir+include +define+BASE=40+GREETING="hello there" # a shell's comment
/* The cells are found
   by their names. */ -y cells +libext+.cell \
  -v ${CELLS}/library.v
rtl/rtl.f
-CFLAGS "-Idpi/inc -DSTEP=3"
dpi/counter.c dpi/text.cpp
waivers.vlt

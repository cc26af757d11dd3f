top.sv
-GWidth=5

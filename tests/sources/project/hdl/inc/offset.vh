`define OFFSET 11

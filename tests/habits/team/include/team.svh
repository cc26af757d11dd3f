`define ANSWER (`BASE + 2)

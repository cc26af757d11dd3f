module library_cell (output integer value);
  replaced_cell inner (value);
endmodule

module replaced_cell (output integer value);
  assign value = 1;
endmodule

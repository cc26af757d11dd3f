package shared_names is
  constant Shade : natural := 20;
end package;

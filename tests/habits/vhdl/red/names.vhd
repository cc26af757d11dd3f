package shared_names is
  type speed is (slow, fast);
  constant Shade : natural := 10;
end package;

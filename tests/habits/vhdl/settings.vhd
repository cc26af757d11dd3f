-- Generics of each kind, a Verilog component, and two libraries with a package of the same name.
library ieee, red, blue;
use ieee.std_logic_1164.all, ieee.numeric_std.all;
use red.shared_names.all;

entity settings is
  generic (Offset : integer := 1;
           Mask : std_logic_vector(7 downto 0) := x"00";
           Name : string := "";
           Doubles, Unused : boolean := false;
           Gain : real := 0.0;
           Mode : speed := slow);
  port (result : out unsigned(15 downto 0));
end entity;

architecture rtl of settings is
  component Adder
    generic (Amount : integer; Gain : real);
    port (X : in unsigned(15 downto 0); Y : out unsigned(15 downto 0));
  end component;
  constant Sum : natural := Shade + blue.shared_names.Shade + Name'length + 100 * boolean'pos(Doubles) + 200 * speed'pos(Mode);
begin
  inner : Adder generic map (Offset, Gain) port map (to_unsigned(Sum, 16) + unsigned(Mask), result);
end architecture;

library ieee;
use ieee.std_logic_1164.all, ieee.numeric_std.all;

entity constant_of is
  generic (Value : natural);
  port (output : out unsigned(15 downto 0));
end entity;

architecture rtl of constant_of is begin
  output <= to_unsigned(Value, 16);
end architecture;

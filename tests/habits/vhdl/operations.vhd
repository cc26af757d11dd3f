-- The operators that GHDL's own Verilog gets wrong.
library ieee;
use ieee.std_logic_1164.all, ieee.numeric_std.all;
library unisim;
use unisim.vcomponents.all;

entity Operations is
  generic (Width : positive);
  port (a, b : in signed(Width - 1 downto 0);
        step : in unsigned(7 downto 0);
        quotient, remainder, modulus, shifted, magnitude, least, chosen : out signed(Width - 1 downto 0);
        product : out signed(2 * Width - 1 downto 0);
        rotated : out unsigned(2 downto 0);
        sliced : out unsigned(1 downto 0);
        is_small : out std_logic;
        wide : out std_logic_vector(39 downto 0);
        ready : out std_logic := '1');
end entity;

architecture rtl of Operations is
  signal wire : signed(Width - 1 downto 0);
  signal place : natural range 0 to 3;
begin
  place <= to_integer(step(1 downto 0));
  sliced <= step(place + 4 downto place + 3);
  quotient <= a / b;
  remainder <= a rem b;
  modulus <= a mod b;
  shifted <= shift_right(a, to_integer(step(1 downto 0)));
  wire <= abs a;
  magnitude <= wire;
  least <= minimum(a, b);
  product <= a * b;
  rotated <= rotate_left(unsigned(a(2 downto 0)), to_integer(step(3 downto 0)));
  is_small <= '1' when step(3 downto 0) < 16 and a < 9 and a > -12 else '0';
  wide <= x"123456789a";
  with step(1 downto 0) select chosen <= a when "00", b when "01" | "10", x"7" when others;
end architecture;

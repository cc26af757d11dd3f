-- VHDL-93, with a name that later became a keyword, and with Synopsys's arithmetic.
library IEEE;
use IEEE.std_logic_1164.all, IEEE.std_logic_unsigned.all;

entity old_style is
  port (default : in std_logic; result : out std_logic_vector(7 downto 0));
end old_style;

architecture rtl of old_style is
  constant Base : std_logic_vector(7 downto 0) := x"5c";
begin
  result <= Base + default;
end rtl;

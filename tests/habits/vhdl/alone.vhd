-- A whole kernel, which fails when it has counted to its limit.
library ieee;
use ieee.std_logic_1164.all;

entity Alone is
  generic (Limit : natural := 0);
  port (ap_clk, ap_rst_n : in std_logic);
end entity;

architecture rtl of Alone is
  signal count : natural range 0 to 255;
begin
  process (ap_clk) begin
    if rising_edge(ap_clk) then
      if ap_rst_n = '0' then
        count <= 0;
      elsif count < Limit then
        count <= count + 1;
      end if;
      assert count /= 77 report "it reached 77";
    end if;
  end process;
end architecture;

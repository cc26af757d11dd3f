-- Memories that read before and after they write, an array with an asynchronous reset, and first values.
library ieee;
use ieee.std_logic_1164.all, ieee.numeric_std.all;

entity storage is
  port (clock, reset, write : in std_logic;
        address : in unsigned(1 downto 0);
        data : in unsigned(7 downto 0);
        stored, passed, flopped, counted, marked : out unsigned(7 downto 0));
end entity;

architecture rtl of storage is
  type words is array (0 to 3) of unsigned(7 downto 0);
  signal memory : words := (x"11", x"22", others => x"77");
  signal flops : words;
  signal marks : unsigned(7 downto 0) := x"f0";
  signal count : unsigned(7 downto 0) := x"05";
begin
  process (clock)
    variable transparent : words := (x"11", x"22", others => x"77");
  begin
    if rising_edge(clock) then
      if write = '1' then
        memory(to_integer(address)) <= data;
        transparent(to_integer(address)) := data;
      end if;
      stored <= memory(to_integer(address));
      passed <= transparent(to_integer(address));
      count <= count + 1;
      assert data /= 200 report "100% of 200" severity warning;
    end if;
  end process;

  process (clock, reset) begin
    if reset = '1' then
      flops <= (others => x"33");
    elsif rising_edge(clock) then
      flops(to_integer(address)) <= data;
    end if;
  end process;

  process (clock) begin
    if rising_edge(clock) and write = '1' then
      marks(to_integer(address)) <= data(2);
    end if;
  end process;

  marked <= marks;
  flopped <= flops(to_integer(address));
  counted <= count;
end architecture;

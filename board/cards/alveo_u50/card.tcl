# AMD Alveo U50. Its HBM is not used. docs/cards.md lists the settings.
set card(family) ultrascale
set card(part) xcu50-fsvh2104-2-e
set card(hard_ip) pcie4c_uscale_plus
set card(link_lanes) 16
set card(stream_bits) 512
set card(flash_megabytes) 128
# Below this lies the factory image, which the card falls back on.
set card(flash_address) 0x01002000

set card(shape) dual

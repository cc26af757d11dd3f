// Multiplies by ten: × 10.
`define SCALED(value) \
    (value) * 10

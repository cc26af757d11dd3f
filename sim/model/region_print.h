// Verilator's library prints through this in a region's model.
int weft_region_print(const char *format, ...) __attribute__((format(printf, 1, 2)));

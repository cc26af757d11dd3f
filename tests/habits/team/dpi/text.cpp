// With the header that Verilator would write for this top module, and without extern "C".
#include "Vtop__Dpi.h"

#include <string>

const char *decorated(const char *text) {
    static std::string result;
    result = "<" + std::string(text) + ">";
    return result.c_str();
}

// What a testbench's simulator gives its RTL, for the shim: plusargs, and a file for the counts of coverage.
#ifndef WEFT_SIM_REGION_HABITS_H
#define WEFT_SIM_REGION_HABITS_H

#include "region_extras.h"
#include "verilated.h"
#if WEFT_COVERAGE
#include "verilated_cov.h"
#endif

#include <cstdlib>
#include <cstring>
#include <unistd.h>

// Each starts with a plus after a space, so that a value may hold spaces.
inline void give_plusargs(VerilatedContext &context, const char *text) {
    context.commandArgs(0, static_cast<const char **>(nullptr));
    while (text && *(text += std::strspn(text, " "))) {
        const char *next = std::strstr(text, " +"), *end = next ? next : text + std::strlen(text);
        std::string word(text, end);
        word.erase(word.find_last_not_of(' ') + 1);
        word.insert(0, *text == '+' ? "" : "+");
        const char *argument = word.c_str();
        context.commandArgsAdd(1, &argument);
        text = end;
    }
}

// Each model that a process has loaded leaves a file of its own.
inline void save_coverage([[maybe_unused]] VerilatedContext &context, [[maybe_unused]] const char *folder) {
#if WEFT_COVERAGE
    if (!folder)
        return;
    std::string path = std::string(folder) + "/counts-XXXXXX";
    int file = mkstemp(path.data());
    if (file >= 0 && !::close(file))
        context.coveragep()->write(path.c_str());
#endif
}

#endif

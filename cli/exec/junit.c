/* Writes the report. */
#include "cli/exec/junit.h"

#include "base/utf8.h"
#include "cli/support/files.h"

#include <inttypes.h>
#include <string.h>

static const char opening[] = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite";

static bool is_xml_character(const char *text) {
    bool is_noncharacter = !strncmp(text, "\xef\xbf", 2) && (unsigned char)text[2] >= 0xbe;
    return !is_noncharacter && ((unsigned char)*text >= ' ' || strchr("\t\n\r", *text));
}

static void put_attribute(FILE *stream, const char *name, const char *value) {
    fprintf(stream, " %s=\"", name);
    for (size_t length; *value; value += length ? length : 1) {
        length = weft_utf8_length(value);
        if (!length || !is_xml_character(value))
            fputc('?', stream);
        else if (strchr("<>&\"\t\n\r", *value))
            fprintf(stream, "&#%d;", *value);
        else
            fwrite(value, 1, length, stream);
    }
    fputc('"', stream);
}

static void put_case(FILE *stream, const char *program, const char *name, bool fails, const char *text) {
    fputs("    <testcase", stream);
    put_attribute(stream, "classname", program);
    put_attribute(stream, "name", name);
    fputs(">\n", stream);
    if (fails) {
        fputs("      <failure", stream);
        put_attribute(stream, "message", text);
        fputs("/>\n", stream);
    }
    fprintf(stream, "      <system-out>%s</system-out>\n    </testcase>\n", text);
}

static void put_verdict(FILE *stream, const char *program, const struct verdict *verdict) {
    char text[256];
    uint64_t cycles = verdict->measured ? verdict->measured->figures.cycles : 0;
    if (verdict->allowed)
        snprintf(text, sizeof text, "%" PRIu64 " cycles against a budget of %" PRIu64 ": %s", cycles,
                 verdict->allowed->cycles, verdict->text);
    else
        snprintf(text, sizeof text, "%" PRIu64 " cycles: %s", cycles, verdict->text);
    put_case(stream, program, verdict->kernel, verdict->fails, text);
}

static bool is_report(const void *head, size_t bytes) {
    return weft_opens_with(head, bytes, opening);
}

bool junit_may_write(const char *path) {
    return file_may_replace(path, is_report, "a JUnit report");
}

bool junit_write(const char *path, const char *program, int status, const struct verdicts *verdicts) {
    /* The program, or --record, may have made the file meanwhile. */
    if (!junit_may_write(path))
        return false;
    struct draft draft;
    FILE *stream = draft_begin(&draft);
    program = basename(program);
    fputs(opening, stream);
    put_attribute(stream, "name", program);
    fprintf(stream, " tests=\"%zu\" failures=\"%zu\" errors=\"0\">\n", verdicts->count + 1,
            verdicts->failures + (status != 0));
    char text[64];
    snprintf(text, sizeof text, "the program ended with status %d", status);
    put_case(stream, program, "exit status", status != 0, text);
    for (size_t i = 0; i < verdicts->count; i++)
        put_verdict(stream, program, &verdicts->items[i]);
    fputs("  </testsuite>\n</testsuites>\n", stream);
    return draft_save(&draft, path);
}

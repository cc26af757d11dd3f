/* Rewrites the vendors' words by their neighbouring tokens. It works in macros' definitions too, and leaves
   preprocessing to Clang. */
#include "compiler/opencl/dialects.h"

#include "compiler/middle/streams.h"
#include "compiler/opencl/tokens.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define ATTRIBUTE "__attribute__ __attribute"
#define LOOP_WORDS "for while do"

static const struct vendor_hint vendor_hints[] = {
#define HINT(place, spelling, kind) {PLACE_##place, HINT_##kind, spelling, NULL},
#define NO_EFFECT(place, spelling, reason) {PLACE_##place, HINT_IGNORED, spelling, reason},
#include "compiler/opencl/vendor_hints.def"
#undef HINT
#undef NO_EFFECT
};

/* A channel's type comes from its variable, which is in constant memory; the comma drops that qualifier. */
const char dialect_prelude[] =
    "#pragma clang diagnostic ignored \"-Wdangling-else\"\n"
    "int " LOOP_MARK "(__constant char *, uint, uint, uint);\n"
    "int " STREAM_READ "(__constant void *, void *, uint, int);\n"
    "int " STREAM_WRITE "(__constant void *, const void *, uint, int);\n"
    "__attribute__((const)) uint " UNIT_ID "(uint);\n"
    "#define __weft_item(c) __typeof__((void)0, (c))\n"
    "#define __weft_zero(t) (__typeof__(__builtin_choose_expr("
    "__builtin_classify_type(*(t *)0) - 1u < 18, 0, *(t *)0)))0\n"
    "#define __weft_move(call, c, item, waits) call(&(c), &item, sizeof item, waits)\n"
    "#define __weft_take(c, waits, moved) ({ __weft_item(c) __weft_got; "
    "moved __weft_move(" STREAM_READ ", c, __weft_got, waits); __weft_got; })\n"
    "#define __weft_give(c, waits, ...) ({ __weft_item(c) __weft_given = (__VA_ARGS__); "
    "__weft_move(" STREAM_WRITE ", c, __weft_given, waits); })\n"
    "#define read_channel_intel(c) __weft_take(c, 1, )\n"
    "#define read_channel_nb_intel(c, valid) __weft_take(c, 0, *(valid) =)\n"
    "#define write_channel_intel(c, ...) ((void)__weft_give(c, 1, __VA_ARGS__))\n"
    "#define write_channel_nb_intel(c, ...) ({ (bool)__weft_give(c, 0, __VA_ARGS__); })\n"
    "#define read_channel_altera read_channel_intel\n"
    "#define read_channel_nb_altera read_channel_nb_intel\n"
    "#define write_channel_altera write_channel_intel\n"
    "#define write_channel_nb_altera write_channel_nb_intel\n"
    "#define CLK_CHANNEL_MEM_FENCE 8\n"
    "#define get_compute_id(dimension) ((size_t)" UNIT_ID "(dimension))\n"
    "#define __weft_pipe_read(p, to, waits) ({ int __weft_moved; "
    "__weft_item(p) __weft_next = __weft_take(p, waits, __weft_moved =); "
    "if (waits || __weft_moved) *(to) = __weft_next; __weft_moved - 1; })\n"
    "#define __weft_pipe_write(p, from, waits) ({ __weft_give(p, waits, *(from)) - 1; })\n"
    "#define read_pipe_block(p, to) __weft_pipe_read(p, to, 1)\n"
    "#define write_pipe_block(p, from) __weft_pipe_write(p, from, 1)\n"
    "#define read_pipe(p, to) __weft_pipe_read(p, to, 0)\n"
    "#define write_pipe(p, from) __weft_pipe_write(p, from, 0)\n"
    "#define __fpga_reg(...) (__VA_ARGS__)\n";

struct rewriter {
    struct weft_writer out;
    const char *copied;   /* up to here, the text is in `out` */
    bool writes;          /* or else it only looks */
    bool found;           /* something that Clang would not take as it is */
    bool ends_statement;  /* the last token outside directives does, whichever branch an #if takes */
    bool after_unrolling; /* it follows a hint that Clang knows, and wants a loop after */
};

/* A hint's arguments. */
struct mark {
    const struct vendor_hint *hint;
    const char *word, *numbers[3];
};

const struct vendor_hint *find_vendor_hint(const char *spelling, size_t length, unsigned places) {
    for (const struct vendor_hint *hint = vendor_hints; hint < vendor_hints + WEFT_COUNT(vendor_hints);
         hint++)
        if (hint->place & places && !strncasecmp(spelling, hint->spelling, length) && !hint->spelling[length])
            return hint;
    return NULL;
}

static const struct vendor_hint *hint_named(struct token name, unsigned places) {
    return find_vendor_hint(name.start, name.end - name.start, places);
}

/* The lines that the replaced text spanned are joined after the new one, so that all keep their numbers. */
static void replace(struct rewriter *rewriter, const char *start, const char *end, const char *text) {
    if (!rewriter->writes)
        return;
    append_text(&rewriter->out, "%.*s%s", (int)(start - rewriter->copied), rewriter->copied, text);
    for (; start < end; start++)
        if (*start == '\n' || (*start == '\r' && start[1] != '\n'))
            append_text(&rewriter->out, " \\\n");
    rewriter->copied = end;
}

/* Without comments and line ends. */
static const char *text_between(struct token token, const char *end) {
    struct weft_writer text = {0};
    append_text(&text, "%s", "");
    for (const char *last = token.start; token.start < end; last = token.end, token = token_after(token))
        append_text(&text, "%s%.*s", token.start == last ? "" : " ", (int)(token.end - token.start),
                    token.start);
    return (const char *)text.data;
}

/* The comma or the bracket that ends an item of a list. */
static struct token end_of_item(struct token token, const char *end) {
    while (token.start < end && !token_is(token, ","))
        token = token_after(end_of_group(token));
    return token;
}

static const char *as_word(const char *text) {
    return format_text("%.*s", (int)strcspn(text, "\"\\ "), text);
}

/* Takes array(name) and safelen(count). */
static void read_ivdep(struct mark *mark, struct token token, const char *end) {
    while (token.start < end) {
        struct token bracket = token_after(token), closing = end_of_group(bracket);
        const char *argument = text_between(token_after(bracket), closing.start);
        if (token_is(token, "safelen") && token_is(bracket, "("))
            mark->numbers[0] = argument;
        else
            mark->word = token_is(token, "array") && *argument ? as_word(argument) : NOT_UNDERSTOOD;
        token = token_after(closing);
    }
}

/* It frees a loop only if it denies every dependence between iterations. */
static void read_dependence(struct mark *mark, const char *text) {
    text = replace_all(replace_all(text, " ", ""), "\"", "");
    const char *variable = strstr(text, "variable=");
    if (!strstr(text, "dependent=false") || strstr(text, "type=intra") || strstr(text, "direction="))
        mark->word = NOT_UNDERSTOOD;
    else if (variable)
        mark->word = as_word(replace_all(variable + strlen("variable="), ",", " "));
}

static struct mark read_mark(const struct vendor_hint *hint, struct token token, const char *end) {
    struct mark mark = {hint, "", {"0", "0", "0"}};
    if (hint->kind == HINT_INDEPENDENT && hint->place == PLACE_PRAGMA)
        read_ivdep(&mark, token, end);
    else if (hint->kind == HINT_INDEPENDENT)
        read_dependence(&mark, text_between(token, end));
    if (hint->kind == HINT_INDEPENDENT || hint->kind == HINT_IGNORED || hint->kind == HINT_RAM)
        return mark;
    if (starts_with(hint->spelling, "xcl_array_") && token.start < end) {
        mark.word = as_word(text_between(token, token.end));
        token = token_after(end_of_item(token, end));
    }
    for (size_t i = 0; i < WEFT_COUNT(mark.numbers) && token.start < end; i++) {
        struct token comma = end_of_item(token, end);
        mark.numbers[i] = text_between(token, comma.start < end ? comma.start : end);
        token = token_after(comma);
    }
    return mark;
}

static const char *arguments_of(struct mark mark) {
    return format_text("\"" MARK_PREFIX "%s %s\", (uint)(%s), (uint)(%s), (uint)(%s)", mark.hint->spelling,
                       mark.word, mark.numbers[0], mark.numbers[1], mark.numbers[2]);
}

/* A macro, which is in capitals or follows the end of the definition that the token is in, may be a loop. */
static bool precedes_loop(struct token token, bool is_in_macro) {
    for (const char *directive = token.directive;;) {
        token = token_after(token);
        struct token next = token_after(token);
        if (is_in_macro && token.directive != directive)
            return true;
        if (token_is_among(token, ATTRIBUTE " _Pragma") || (is_identifier(token) && token_is(next, ":")))
            token = end_of_group(next);
        else if (is_in_macro || !token.directive)
            return token_is_among(token, LOOP_WORDS) ||
                   (isupper((unsigned char)token.start[0]) && !islower((unsigned char)token.start[1]));
    }
}

/* The second form makes one statement of the mark and the loop, as the body of an `if` needs. */
static const char *loop_mark(struct rewriter *rewriter, struct mark mark, struct token last,
                             bool is_in_macro) {
    bool unrolls = mark.hint->kind == HINT_UNROLL;
    rewriter->found |= !unrolls || (mark.numbers[0][0] == '0' && token_is(last, "0"));
    rewriter->after_unrolling = unrolls && !is_in_macro;
    if (mark.hint->kind != HINT_IGNORED && rewriter->writes && !precedes_loop(last, is_in_macro))
        mark.word = MISPLACED;
    return format_text(rewriter->ends_statement && !is_in_macro ? LOOP_MARK "(%s); "
                                                                : "if (" LOOP_MARK "(%s)) {} else ",
                       arguments_of(mark));
}

/* The words of a pragma run from `name` to `end`, and all of it from `first` to `last`. */
static void rewrite_pragma(struct rewriter *rewriter, struct token first, struct token last,
                           struct token name, const char *end) {
    const struct vendor_hint *hint = hint_named(name, PLACE_PRAGMA);
    if (hint) {
        struct mark mark = read_mark(hint, token_after(name), end);
        replace(rewriter, first.start, last.end,
                loop_mark(rewriter, mark, last, first.directive && first.directive != first.start));
    } else if (token_is(name, "OPENCL") &&
               token_is_among(token_after(token_after(name)), "cl_intel_channels cl_altera_channels")) {
        rewriter->found = true;
        replace(rewriter, first.start, last.end, "");
    }
}

static struct token rewrite_pragma_directive(struct rewriter *rewriter, struct token hash) {
    struct token last = hash;
    while (token_after(last).directive == hash.directive)
        last = token_after(last);
    struct token name = token_after(token_after(hash));
    if (name.directive == hash.directive)
        rewrite_pragma(rewriter, hash, last, name, last.end);
    return last;
}

static struct token rewrite_pragma_operator(struct rewriter *rewriter, struct token keyword) {
    struct token bracket = token_after(keyword), string = token_after(bracket), last = token_after(string);
    if (!token_is(bracket, "(") || *string.start != '"' || string.end - string.start < 2 ||
        !token_is(last, ")"))
        return keyword;
    const char *text = format_text("%.*s", (int)(string.end - string.start - 2), string.start + 1);
    rewrite_pragma(rewriter, keyword, last, first_token(text), text + strlen(text));
    return last;
}

static struct token rewrite_attributes(struct rewriter *rewriter, struct token keyword) {
    struct token outer = token_after(keyword), inner = token_after(outer);
    if (!token_is(outer, "(") || !token_is(inner, "("))
        return keyword;
    struct token last = end_of_group(outer);
    const char *end = end_of_group(inner).start, *statements = "", *attributes = "";
    bool changes = false;
    for (struct token name = token_after(inner), comma; name.start < end; name = token_after(comma)) {
        comma = end_of_item(name, end);
        const struct vendor_hint *hint = hint_named(name, PLACE_STATEMENT | PLACE_DECLARATION);
        struct token bracket = token_after(name);
        struct mark mark = {0};
        if (hint)
            mark = read_mark(hint, token_after(bracket), end_of_group(bracket).start);
        changes |= hint != NULL;
        rewriter->found |= hint && hint->place == PLACE_DECLARATION;
        if (hint && hint->place == PLACE_STATEMENT)
            statements = format_text("%s%s", statements, loop_mark(rewriter, mark, last, keyword.directive));
        else
            attributes = format_text("%s __attribute__((%s))", attributes,
                                     hint ? format_text("annotate(%s)", arguments_of(mark))
                                          : text_between(name, comma.start));
    }
    if (changes)
        replace(rewriter, keyword.start, last.end, format_text("%s%s", statements, attributes));
    return last;
}

/* As in `channel float4 name`. With only one word after it, `channel` is the program's own type. */
static bool declares_channel(struct token keyword) {
    struct token type = token_after(keyword), next = token_after(type);
    while (token_is_among(type, "const volatile restrict"))
        type = next, next = token_after(next);
    return is_identifier(type) && is_identifier(next) && !token_is_among(next, ATTRIBUTE) &&
           type.directive == keyword.directive && next.directive == keyword.directive;
}

/* A variable in constant memory needs a value. {0} will do for all but a vector, which is in no class of
 * types. */
static struct token rewrite_channel(struct rewriter *rewriter, struct token keyword) {
    struct token type = token_after(keyword);
    const char *value = token_is_among(type, "struct union enum const volatile")
                            ? " = {0}"
                            : format_text(" = {__weft_zero(%s)}", text_between(type, type.end));
    struct mark mark = {
        find_vendor_hint("channel", strlen("channel"), PLACE_DECLARATION), "", {"0", "0", "0"}};
    rewriter->found = true;
    replace(rewriter, keyword.start, keyword.end,
            format_text("__attribute__((annotate(%s))) __constant", arguments_of(mark)));
    for (struct token last = keyword;;) {
        struct token token = token_after(last);
        bool is_cut = !*token.start || (keyword.directive && token.directive != keyword.directive);
        if (is_cut || token_is_among(token, ", ;"))
            replace(rewriter, last.end, last.end, value);
        if (is_cut || token_is(token, ";"))
            return last;
        last = token_is_among(token, ATTRIBUTE) ? rewrite_attributes(rewriter, token) : end_of_group(token);
    }
}

/* Returns the last token that it has dealt with. */
static struct token rewrite_token(struct rewriter *rewriter, struct token before, struct token token) {
    if (token.start == token.directive) {
        struct token name = token_after(token);
        rewriter->ends_statement &= !token_is_among(name, "else elif endif include");
        return token_is(name, "pragma") ? rewrite_pragma_directive(rewriter, token) : token;
    }
    if (token_is_among(token, ATTRIBUTE))
        return rewrite_attributes(rewriter, token);
    if (token_is(token, "_Pragma"))
        return rewrite_pragma_operator(rewriter, token);
    /* A pipe that is a kernel's argument follows a bracket, a comma or its direction. */
    if (token_is_among(token, "channel pipe") && declares_channel(token) &&
        !token_is_among(before, "( , define struct read_only write_only __read_only __write_only"))
        return rewrite_channel(rewriter, token);
    rewriter->found |=
        token_is_among(token, "__fpga_reg get_compute_id read_channel_intel write_channel_intel");
    if (token.directive)
        return token;
    rewriter->found |= rewriter->after_unrolling && token_is(token_after(token), ":");
    rewriter->after_unrolling = false;
    rewriter->ends_statement = token_is_among(token, "; { }");
    return token;
}

static void rewrite_text(struct rewriter *rewriter, const char *text) {
    struct token before = {text, text, NULL};
    for (struct token token = first_token(text); *token.start; token = token_after(before))
        before = isdigit((unsigned char)*token.start) ? token : rewrite_token(rewriter, before, token);
}

bool needs_rewriting(const struct weft_build_file *file) {
    static const char *const signs[] = {"ragma", "__attribute", "channel", "pipe", "__fpga_reg"};
    struct rewriter rewriter = {0};
    for (size_t i = 0; i < WEFT_COUNT(signs); i++)
        if (strstr(file->data, signs[i])) {
            rewrite_text(&rewriter, file->data);
            break;
        }
    return rewriter.found;
}

struct weft_build_file rewritten(const struct weft_build_file *file) {
    struct rewriter rewriter = {.copied = file->data, .writes = true};
    rewrite_text(&rewriter, file->data);
    weft_put_raw(&rewriter.out, rewriter.copied, (const char *)file->data + file->bytes - rewriter.copied);
    append_text(&rewriter.out, "%s", "");
    return (struct weft_build_file){file->name, rewriter.out.data, rewriter.out.bytes};
}

/* Parses preprocessed Verilog down to its statements. Expressions and declarations stay runs of tokens. */
#ifndef WEFT_LINKER_SYNTAX_H
#define WEFT_LINKER_SYNTAX_H

#include "linker/verilog/tokens.h"

enum link_node_kind {
    LINK_NODE_UNIT,       /* a module, a package or their like; or all of one item outside those */
    LINK_NODE_HEADER,     /* a unit's name, parameters and ports */
    LINK_NODE_PROCESS,    /* initial, final, or an always */
    LINK_NODE_SUBROUTINE, /* a task or a function */
    LINK_NODE_BLOCK,      /* begin, fork or generate */
    LINK_NODE_BRANCH,     /* if or case */
    LINK_NODE_LOOP,
    LINK_NODE_DELAY, /* a statement after #, and so are the next after @ and wait */
    LINK_NODE_EVENT,
    LINK_NODE_ASSERTION, /* with its label and its actions */
    LINK_NODE_OPAQUE,    /* a property, a sequence, a class, a table or their like, which is not parsed */
    LINK_NODE_SIMPLE,    /* anything else, up to its semicolon */
};

/* A tree's nodes lie in one array, each before all that it holds. */
struct link_node {
    enum link_node_kind kind;
    struct link_token keyword; /* its first token, after attributes and a label */
    const char *start, *end;
    size_t size;       /* of its tree, in nodes */
    size_t parent;     /* how many nodes back; 0 for the root */
    bool is_statement; /* it is in a process or a subroutine */
};
typedef WEFT_VECTOR(struct link_node) link_tree;

/* Replaces `tree`. Returns false if the text is not well formed, which is for a compiler to explain. */
bool link_parse(struct linker *linker, const char *start, const char *end, link_tree *tree);

#define LINK_EACH_NODE(node, root)                                                                           \
    for (const struct link_node *node = (root); node < (root) + (root)->size; node++)
#define LINK_EACH_CHILD(child, root)                                                                         \
    for (const struct link_node *child = (root) + 1; child < (root) + (root)->size; child += child->size)

/* Gives the tokens after the node's keyword. */
static inline struct link_lexer link_lexer_in(const struct link_node *node) {
    return (struct link_lexer){.next = node->keyword.end, .end = node->end};
}

/* Passes the rest of a bracket that has been opened, and returns the token that closes it. */
struct link_token link_close_bracket(struct link_lexer *lexer);
/* Passes an entry of a list, and returns the comma, semicolon or closing bracket after it. */
struct link_token link_end_of_entry(struct link_lexer *lexer);
/* Whether a token of the node is among the words, or a name in the table. */
bool link_node_has_word(const struct link_node *node, const char *words);
bool link_node_has_name(const struct link_node *node, const struct link_table *names);
/* Whether the text has no name in it. */
bool link_is_literal(const char *start, const char *end);
/* If the node instantiates a module that is in the table, its value there; else NULL. */
void *link_instance_in(const struct link_node *node, const struct link_table *modules);

#endif

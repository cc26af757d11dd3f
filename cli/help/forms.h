/* The other forms of the help, printed to standard output. The build saves each in share/. */
#ifndef WEFT_CLI_HELP_FORMS_H
#define WEFT_CLI_HELP_FORMS_H

void print_man_page(void);

/* The Bash array that completion.bash reads. */
void print_completion_table(void);

#endif

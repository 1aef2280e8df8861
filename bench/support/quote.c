#include "support/quote.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

void rb_write_shell_word(FILE *stream, const char *word) {
    bool plain = *word != '\0';
    for (const char *c = word; *c; c++) {
        plain = plain && (isalnum((unsigned char)*c) || strchr("-+_.,/:=^", *c));
    }
    fputs(plain ? " " : " '", stream);
    for (const char *c = word; *c; c++) {
        if (*c == '\'') {
            fputs("'\\'", stream);
        }
        fputc(*c, stream);
    }
    fputs(plain ? "" : "'", stream);
}

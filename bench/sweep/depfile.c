#include "sweep/depfile.h"

#include "support/output_file.h"
#include "sweep/hash.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

/* Undoes Make's escapes: "\ ", "\#" and "$$". Returns false at the end of the rule. */
static bool read_word(FILE *rule, char *word, size_t size) {
    size_t length = 0;
    for (int c = getc(rule); c != EOF && length + 2 < size; c = getc(rule)) {
        bool is_gap = c == ' ' || c == '\n' || c == '\t';
        if (c == '\\' || c == '$') {
            const int next = getc(rule);
            if (next == EOF) {
                break;
            }
            is_gap = next == '\n';
            if (!strchr(c == '$' ? "$" : " #\n", next)) {
                word[length++] = (char)c;
            }
            c = next;
        }
        if (!is_gap) {
            word[length++] = (char)c;
        } else if (length) {
            break;
        }
    }
    word[length] = '\0';
    return length > 0;
}

bool rb_hash_dependencies(const char *depfile, uint64_t *hash) {
    FILE *rule = fopen(depfile, "re");
    if (!rule) {
        return false;
    }
    char word[PATH_MAX];
    bool past_target = false;
    bool readable = true;
    while (readable && !feof(rule) && !ferror(rule) && read_word(rule, word, sizeof word)) {
        if (past_target) {
            rb_protect_input(word);
            readable = rb_hash_file(hash, word);
        }
        past_target |= word[strlen(word) - 1] == ':';
    }
    fclose(rule);
    return readable;
}

#include "compile/depfile.h"

#include "support/paths.h"

#include <ctype.h>
#include <limits.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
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

static int by_text(const void *left, const void *right) {
    return strcmp(left, right);
}

/* Thousands of variants have the same thousand headers. */
static const char *shared_copy(const char *path) {
    static void *known;
    const char **found = (const char **)tfind(path, &known, by_text);
    if (found) {
        return *found;
    }
    const char *copy = rb_keep(rb_format("%s", path));
    tsearch(copy, &known, by_text);
    return copy;
}

rb_strings rb_list_dependencies(const char *rules) {
    rb_strings files = {0};
    FILE *stream = fmemopen((void *)rules, strlen(rules), "r");
    char word[PATH_MAX];
    bool past_target = false;
    while (stream && !feof(stream) && !ferror(stream) && read_word(stream, word, sizeof word)) {
        if (word[strlen(word) - 1] == ':') {
            files.count -= files.count && !word[1]; /* nvcc writes "a.o : a.cu" */
            past_target = true;
        } else if (past_target) {
            RB_APPEND(&files, shared_copy(word));
        }
    }
    if (stream) {
        fclose(stream);
    }
    rb_keep((void *)files.items);
    return files;
}

static bool is_in_name(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

bool rb_file_mentions(const char *path, const char *name) {
    char *text = rb_read_text(path);
    bool found = false;
    for (const char *at = strstr(text, name); at && !found; at = strstr(at + 1, name)) {
        found = (at == text || !is_in_name(at[-1])) && !is_in_name(at[strlen(name)]);
    }
    free(text);
    return found;
}

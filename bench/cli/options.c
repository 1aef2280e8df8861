#include "cli/options.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 96, FIRST_LONG_ONLY = 256 };

static _Noreturn void print_help(const char *usage, const rb_option *options) {
    printf("%s\n\nOptions:\n", usage);
    for (const rb_option *option = options; option->name; option++) {
        const char letter[] = {'-', option->letter, ',', '\0'};
        const int width = printf("  %3s --%s %s", option->letter ? letter : "", option->name,
                                 option->value ? option->value : "");
        printf("%*s %s\n", width < 26 ? 26 - width : 0, "", option->help);
    }
    printf("  -h, --help               print this help\n");
    exit(RB_EXIT_OK);
}

static void store(const rb_option *option, const char *value) {
    if (option->flag) {
        *option->flag = true;
    } else if (option->many) {
        RB_APPEND(option->many, value);
    } else {
        *option->text = value;
    }
}

/* getopt takes the start of a name for the option, and refuses it if several have that start. */
static _Noreturn void refuse(const char *word, const char *command, const struct option *longs) {
    const int length = (int)strcspn(word, "=");
    const char *fits = "";
    int count = 0;
    for (; longs->name && length > 2 && word[1] == '-'; longs++) {
        if (strncmp(longs->name, word + 2, (size_t)length - 2) == 0) {
            fits = rb_keep(rb_format("%s%s--%s", fits, count++ ? " or " : "", longs->name));
        }
    }
    if (count > 1) {
        rb_fail(RB_EXIT_USAGE, "%.*s could be %s", length, word, fits);
    }
    rb_fail(RB_EXIT_USAGE, "unknown option %s (see reducebench %s --help)", word, command);
}

rb_strings rb_parse_options(int argc, char **argv, const char *usage, const rb_option *options) {
    struct option longs[MAX_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    /* "-" keeps argv in order, and ":" tells a missing value from an unknown option. */
    char letters[2 * MAX_OPTIONS + 4] = "-:h";
    int count = 0;
    for (; options[count].name && count < MAX_OPTIONS; count++) {
        const rb_option *option = &options[count];
        const int code = option->letter ? (unsigned char)option->letter : FIRST_LONG_ONLY + count;
        longs[count + 1] = (struct option){option->name, option->value != NULL, NULL, code};
        if (option->letter) {
            snprintf(letters + strlen(letters), 3, "%c%s", code, option->value ? ":" : "");
        }
    }
    rb_strings operands = {0};
    for (int code, at = 1; (code = getopt_long(argc, argv, letters, longs, NULL)) != -1;
         at = optind) {
        if (code == 'h') {
            print_help(usage, options);
        } else if (code == ':') {
            rb_fail(RB_EXIT_USAGE, "%s needs a value", argv[at]);
        } else if (code == '?') {
            refuse(argv[at], argv[0], longs);
        } else if (code == 1) {
            RB_APPEND(&operands, optarg);
        }
        for (int i = 0; i < count; i++) {
            if (longs[i + 1].val == code) {
                store(&options[i], optarg);
            }
        }
    }
    for (int i = optind; i < argc; i++) {
        RB_APPEND(&operands, argv[i]);
    }
    return operands;
}

int64_t rb_integer_option(const char *name, const char *text, int64_t fallback, int64_t least,
                          int64_t most) {
    if (!text) {
        return fallback;
    }
    char *end = NULL;
    errno = 0;
    const int64_t value = strtoll(text, &end, 10);
    if (errno || end == text || *end || value < least || value > most) {
        rb_fail(RB_EXIT_USAGE, "--%s: '%s' is not a whole number from %" PRId64 " to %" PRId64,
                name, text, least, most);
    }
    return value;
}

double rb_real_option(const char *name, const char *text, double fallback, double least,
                      double most) {
    if (!text) {
        return fallback;
    }
    char *end = NULL;
    const double value = strtod(text, &end);
    if (end == text || *end || !(value >= least && value <= most)) {
        rb_fail(RB_EXIT_USAGE, "--%s: '%s' is not a number from %g to %g", name, text, least, most);
    }
    return value;
}

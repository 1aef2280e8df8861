#include "registry/baselines.h"

#include "options/lists.h"
#include "support/error.h"
#include "support/paths.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char suffix[] = "_baseline.py";

static int is_baseline(const struct dirent *file) {
    const char *end = strstr(file->d_name, suffix);
    return end && strcmp(end, suffix) == 0;
}

static const char *name_of(const char *file) {
    char *name = rb_keep(rb_format("%.*s", (int)(strlen(file) - strlen(suffix)), file));
    for (char *joint = strchr(name, '_'); joint; joint = strchr(joint, '_')) {
        *joint = '-';
    }
    return name;
}

static const char *summary_of(const char *path) {
    char line[128] = "";
    FILE *file = fopen(path, "re");
    if (!file || !fgets(line, sizeof line, file)) {
        rb_fail(RB_EXIT_MACHINE, "can't read %s", path);
    }
    fclose(file);
    const char *text = line + strspn(line, "\"");
    return rb_keep(rb_format("%.*s", (int)strcspn(text, "\"\n"), text));
}

static bool is_asked_for(const char *name, const char *strategies) {
    const rb_strings patterns = rb_split_list("strategies", strategies);
    bool asked = false;
    for (size_t i = 0; i < patterns.count; i++) {
        asked |= rb_pattern_chooses(patterns.items[i], name, true);
    }
    return asked;
}

rb_baselines rb_find_baselines(const char *strategies) {
    const char *folder = rb_keep(rb_resource_path("share/reducebench/strategies/python"));
    struct dirent **files = NULL;
    const int count = scandir(folder, &files, is_baseline, alphasort);
    rb_baselines found = {0};
    for (int i = 0; i < count; i++) {
        const char *name = name_of(files[i]->d_name);
        if (!strategies || is_asked_for(name, strategies)) {
            const char *path = rb_keep(rb_format("%s/%s", folder, files[i]->d_name));
            RB_APPEND(&found, (rb_baseline){name, path, summary_of(path)});
        }
        free(files[i]);
    }
    free((void *)files);
    rb_keep(found.items);
    return found;
}

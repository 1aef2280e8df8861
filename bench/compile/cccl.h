/* Other versions of CCCL than the program's own, which --cccl names. */
#pragma once

typedef struct rb_cccl {
    const char *given;   /* as typed */
    const char *version; /* such as "3.5.0" */
    const char *headers; /* a folder in the cache, with links to its headers and to no others */
} rb_cccl;

/* Takes a checkout, a conda prefix, a toolkit, pip's folder, or the headers' own. Lasts as long as
 * the process. Exits if there is no CCCL in it that the strategies can be built with. */
const rb_cccl *rb_find_cccl(const char *folder);

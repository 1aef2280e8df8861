/* What is asked of the battery. */
#pragma once

#include "cases/request.h"

#include <stdio.h>

typedef struct rb_verification {
    const rb_request *request;
    rb_numbers patterns; /* none means all */
    const char *data;    /* those as they were typed, or NULL */
    bool quick;          /* fewer large inputs, and none past 2^31 elements */
    bool plugins_only;
    bool bare; /* see rb_stage */
    FILE *report;
} rb_verification;

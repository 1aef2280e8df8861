/* From the options as typed to the request. */
#pragma once

#include "cases/request.h"

/* Where an option was not given. These strategies need not exist, and NULL chooses none. */
typedef struct rb_request_defaults {
    const char *strategies, *types, *ops, *sizes, *offsets, *blocks;
} rb_request_defaults;

/* Finds the device and loads the plug-ins. Exits with the cause on any mistake. */
rb_request rb_resolve_request(const rb_request_texts *given, const rb_request_defaults *defaults);

/* The pieces of the top of the page. */
#pragma once

#include "report/figures/tensors.h"
#include "report/page/document.h"

void rb_write_setup(FILE *body, const rb_device_results *device);

/* Who wins on how many tensors, in one paragraph. */
void rb_write_tensor_headline(FILE *body, const rb_device_results *device);

/* A table for each mode, with one row a tensor. */
void rb_write_tensor_tables(FILE *body, const rb_device_results *device);

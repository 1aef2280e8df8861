/* What makes rows the same case: the axis columns. The device is not one of them. */
#pragma once

#include "analyze/cases/row_list.h"

/* Orders by each axis in turn, numbers by value; 0 for the same case. An empty launch axis is the
 * same as `auto`, and a shape of one axis is the same as none. */
int rb_case_order(const rb_row *a, const rb_row *b);

/* 0 for one case on one device. */
int rb_case_and_device_order(const rb_row *a, const rb_row *b);

/* Equal exactly for the same case, and stable between versions, as dashboards need:
 * "cuda/cub/f32/sum/uniform/n:1048576/block:256/steady". */
const char *rb_case_key(const rb_row *row);

/* For people: "cub f32 sum uniform n=1Mi block=256 steady". */
const char *rb_case_name(const rb_row *row);

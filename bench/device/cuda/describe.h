#pragma once

#include "device/device.h"

/* Fills in `info` without creating a context. Returns NULL, or why there is no such GPU. */
const char *rb_describe_gpu(int index, rb_device_info *info);

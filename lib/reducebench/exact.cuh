// Correctly rounded sums. See docs/library.md.
#pragma once

#include <reducebench/device/exact/axes.cuh>
#include <reducebench/device/exact/kernel.cuh>

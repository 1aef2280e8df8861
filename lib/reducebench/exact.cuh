// Correctly rounded sums. See docs/library.md.
#pragma once

#include <reducebench/device/exact/reduce.cuh>

// Reductions and scans that read their input once. See docs/library.md.
#pragma once

#include <reducebench/device/reduce.cuh>

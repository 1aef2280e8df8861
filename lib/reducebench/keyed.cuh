// Reductions by key, and histograms. See docs/keyed.md.
#pragma once

#include <reducebench/device/keyed/reduce.cuh>

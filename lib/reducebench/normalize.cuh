// Softmax, the norms and cross-entropy, forward and backward. See docs/norms.md.
#pragma once

#include <reducebench/device/normalize/normalize.cuh>

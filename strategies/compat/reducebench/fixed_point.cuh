#include <reducebench/device/fixed_point.cuh>

#include <reducebench/device/grid.cuh>

#include <reducebench/device/tiles.cuh>
#include <reducebench/strategy.h>

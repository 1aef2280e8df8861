#include <reducebench/device/tile_shape.cuh>
#include <reducebench/strategy.h>

#include <reducebench/device/launch.cuh>

#include <reducebench/adapter/sizing.cuh>

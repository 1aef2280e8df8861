#include <reducebench/warp/reduce.cuh>

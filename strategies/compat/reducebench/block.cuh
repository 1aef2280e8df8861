#include <reducebench/block/reduce.cuh>

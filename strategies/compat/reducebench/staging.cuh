#include <reducebench/block/staging.cuh>

#include <reducebench/block/scan.cuh>

#include <reducebench/thread/running.cuh>
#include <reducebench/tiles.cuh>

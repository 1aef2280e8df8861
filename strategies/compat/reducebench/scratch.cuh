#include <reducebench/adapter/scratch.cuh>

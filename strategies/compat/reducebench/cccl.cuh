#include <reducebench/vendor/cccl.cuh>

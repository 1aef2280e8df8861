#include <reducebench/vendor/cccl_input.cuh>

#include <reducebench/vendor/cub_environment.cuh>

#include <reducebench/vendor/cublas.cuh>

#include <reducebench/textbook/atomic_total.cuh>

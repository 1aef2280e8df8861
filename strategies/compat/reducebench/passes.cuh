#include <reducebench/textbook/passes.cuh>

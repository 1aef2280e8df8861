#include <reducebench/textbook/pitfall.cuh>

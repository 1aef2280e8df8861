#include <reducebench/textbook/rows.cuh>

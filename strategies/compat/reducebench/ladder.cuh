#include <reducebench/textbook/ladder.cuh>

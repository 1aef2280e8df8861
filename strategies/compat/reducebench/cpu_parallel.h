#include <reducebench/cpu/parallel.h>

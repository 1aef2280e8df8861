#include <reducebench/cpu/operators.h>

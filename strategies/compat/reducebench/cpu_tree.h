#include <reducebench/cpu/tree.h>
#include <reducebench/cpu_dispatch.h>

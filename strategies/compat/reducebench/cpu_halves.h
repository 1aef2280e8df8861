#include <reducebench/cpu/elements.h>

// The element types, what an operator is, and the built-in operators.
#pragma once

#include <reducebench/operators/builtin.cuh>

// Reductions and scans that read their input once. See docs/library.md.
#pragma once

#include <reducebench/device/axes.cuh>
#include <reducebench/device/pairs.cuh>
#include <reducebench/device/ragged/reduce.cuh>
#include <reducebench/device/rows/reduce.cuh>
#include <reducebench/device/scan/scan.cuh>
#include <reducebench/device/whole/reduce.cuh>

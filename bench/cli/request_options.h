/* The options that `run` and `verify` share. */
#pragma once

#include "cases/request.h"
#include "cli/options.h"
#include "ops/table.h"

typedef struct rb_request_options {
    rb_request_texts texts;
    const char *device, *seed, *timeout;
    const char *data; /* each command has its own kinds */
} rb_request_options;

#define RB_LISTED_TYPE(_, constant, name, ...) #name ", "
#define RB_LISTED_OP(_, constant, number, name, ...) #name ", "
#define RB_LISTED_NAME(name) #name ", "

// clang-format off
#define RB_BUILD_OPTIONS(into) \
    {"define", "NAME=LIST", "a macro for plug-ins, compiled with each value; may be repeated", .many = &(into).defines}, \
    {"include", "DIR", "more headers for plug-ins, or one file to put first; may be repeated", .many = &(into).includes}, \
    {"compile-flags", "TEXT", "more flags for a plug-in's compiler; may be repeated", .many = &(into).flags}, \
    {"link", "LIBRARY", "a name such as cublas, a file, or -L and -l flags; may be repeated", .many = &(into).links}

#define RB_REQUEST_OPTIONS(into) \
    {"strategies", "LIST", "names or globs, as `list` shows them", .text = &(into).texts.strategies}, \
    {"types", "LIST", RB_TYPE_TABLE(RB_LISTED_TYPE, ) "or all", .text = &(into).texts.types}, \
    {"ops", "LIST", RB_OP_TABLE(RB_LISTED_OP, ) RB_FURTHER_OPERATIONS(RB_LISTED_NAME) "softmax, log-softmax, rmsnorm, layernorm, groupnorm, batchnorm and cross-entropy, each also with -backward, cross-entropy-fused, or all, which alone is every one", .text = &(into).texts.ops}, \
    {"sizes", "LIST", "elements: 1000, 1e6, 2^20, 64Mi, 2^10..2^28:4, 0..90:+10", .text = &(into).texts.sizes}, \
    {"shapes", "LIST", "tensors: 8192x8192, 256x64x56x56, 2^24x3", .text = &(into).texts.shapes}, \
    {"order", "LIST", "their layout: C (default), F, channels-last and more, or strides: 20x4", .text = &(into).texts.order}, \
    {"axes", "LIST", "those to reduce or scan: 0, -1, 0+2+3 (default: all)", .text = &(into).texts.axes}, \
    {"cases", "FILE.csv", "one case a row, in the columns op, type, shape, axes and perhaps strides, keys, attrs", .text = &(into).texts.cases}, \
    {"blocks", "LIST", "threads a block, from 1 to 1024, or auto", .text = &(into).texts.blocks}, \
    {"grids", "LIST", "blocks in the grid, or auto", .text = &(into).texts.grids}, \
    {"items", "LIST", "elements a thread takes in one step, or auto", .text = &(into).texts.items}, \
    {"param", "NAME=LIST", "values for a strategy's parameter; may be repeated", .many = &(into).texts.parameters}, \
    {"offsets", "LIST", "elements past an aligned address", .text = &(into).texts.offsets}, \
    {"segments", "LIST", "rows: a length, ragged-MEAN, or a .npy of offsets", .text = &(into).texts.segments}, \
    {"keys", "LIST", "reduce by key, into so many bins: uniform-4096, zipf-1e6, hot-1000, sorted-2^20, or a .npy", .text = &(into).texts.keys}, \
    {"attr", "NAME=LIST", "an operation's attribute, such as key=i32,i64 or bins=1000; may be repeated", .many = &(into).texts.attributes}, \
    {"input", "FILE", "your own array, .npy or .safetensors, in place of generated data", .text = &(into).texts.input}, \
    {"tensor", "NAME", "which one, if a .safetensors file has several", .text = &(into).texts.tensor}, \
    {"plugin", "FILE", "a strategy or operator: .c, .cu, .py or .so; may be repeated", .many = &(into).texts.plugins}, \
    RB_BUILD_OPTIONS((into).texts.build), \
    {"cccl", "DIR", "another CCCL, whose strategies join as cub@3.5.0 and so on; may be repeated", .many = &(into).texts.cccl}, \
    {"python", "PROGRAM", "the interpreter for Python strategies (default python3)", .text = &(into).texts.python}, \
    {"backend", "NAME", "cuda or cpu (default: the GPU if there is one)", .text = &(into).texts.backend}, \
    {"device", "N", "which GPU (default 0)", .text = &(into).device}, \
    {"seed", "N", "for the data and the order of turns (default 1)", .text = &(into).seed}, \
    {"timeout", "SECONDS", "a call that takes longer has hung (default 30)", .text = &(into).timeout}
// clang-format on

/* Parses a command that takes no operands, and fills in the numbers of `given->texts`. A command
 * with a Python strategy starts again here, inside the interpreter. */
void rb_parse_request_options(int argc, char **argv, const char *usage, const rb_option *options,
                              rb_request_options *given);

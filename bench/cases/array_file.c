#include "cases/array_file.h"

#include "cases/npy.h"
#include "cases/safetensors.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static uint64_t stored_bits(const rb_stored_array *stored, const unsigned char *bytes) {
    const size_t last = rb_type_size(stored->type) - 1;
    const bool negative = rb_has_negatives(stored->type) && !rb_is_float(stored->type) &&
                          bytes[stored->big_endian ? 0 : last] > INT8_MAX;
    uint64_t bits = negative ? UINT64_MAX : 0;
    for (size_t byte = 0; byte <= last; byte++) {
        bits = bits << 8 | bytes[stored->big_endian ? byte : last - byte];
    }
    return rb_is_bool(stored->type) ? bits != 0 : bits; /* NumPy takes any other byte for True */
}

/* Walks the stored elements, with an odometer that keeps each one's place in C order. */
static void copy_elements(const rb_stored_array *stored, const unsigned char *bytes,
                          rb_array *array) {
    int64_t strides[RB_MAX_STORED_RANK] = {0};
    int64_t digits[RB_MAX_STORED_RANK] = {0};
    for (int64_t axis = 0, stride = array->count; axis < stored->rank && stride; axis++) {
        strides[axis] = stride /= stored->extents[axis];
    }
    int64_t place = 0;
    for (int64_t i = 0; i < array->count; i++, bytes += rb_type_size(stored->type)) {
        const uint64_t bits = stored_bits(stored, bytes);
        rb_store_bits(array->type, array->data, place, bits);
        array->holds |= rb_scalar_holds(array->type, bits);
        place += !stored->fortran_order;
        for (int axis = 0; stored->fortran_order && axis < stored->rank; axis++) {
            place += strides[axis];
            if (++digits[axis] < stored->extents[axis]) {
                break;
            }
            digits[axis] = 0;
            place -= strides[axis] * stored->extents[axis];
        }
    }
}

static int long_axes(const rb_stored_array *stored) {
    int count = 0;
    for (int axis = 0; axis < stored->rank; axis++) {
        count += stored->extents[axis] > 1;
    }
    return count;
}

static bool starts_with(const unsigned char *bytes, size_t size, const char *start) {
    return size >= strlen(start) && memcmp(bytes, start, strlen(start)) == 0;
}

static bool describe(const unsigned char *bytes, size_t size, rb_array_request request,
                     rb_stored_array *stored, rb_error *error) {
    if (rb_is_npy(bytes, size)) {
        return request.tensor
                   ? rb_error_set(error, "a .npy file has one array, so --tensor can't go with it")
                   : rb_describe_npy(bytes, size, request.type, stored, error);
    }
    if (rb_is_safetensors(bytes, size)) {
        return rb_describe_safetensors(bytes, size, request.tensor, stored, error);
    }
    if (starts_with(bytes, size, "PK")) {
        return rb_error_set(error, "this is an .npz archive, or from torch.save; use numpy.save or "
                                   "safetensors.torch.save_file");
    }
    if (starts_with(bytes, size, "version https://git-lfs")) {
        return rb_error_set(error, "this is a Git LFS pointer; `git lfs pull` fetches the file");
    }
    return rb_error_set(error, "not a .npy file or a .safetensors file; save the array with "
                               "numpy.save or safetensors.torch.save_file");
}

static bool suits(const rb_stored_array *stored, rb_array_use use, rb_error *error) {
    const char *list = use == RB_AS_KEYS ? "keys" : (use == RB_AS_OFFSETS ? "row offsets" : NULL);
    if (list && (rb_is_float(stored->type) || rb_is_bool(stored->type))) {
        return rb_error_set(error, "%s must be integers", list);
    }
    if (list && long_axes(stored) > 1) {
        return rb_error_set(error, "%s must be one list, not a matrix", list);
    }
    rb_error fault;
    return use != RB_AS_TENSOR || rb_check_extents(stored->rank, stored->extents, &fault) ||
           rb_error_set(error, "the array %.200s", fault.message);
}

bool rb_parse_array(const unsigned char *bytes, size_t size, rb_array_request request,
                    rb_array *array, rb_error *error) {
    rb_stored_array stored = {0};
    if (!describe(bytes, size, request, &stored, error)) {
        return false;
    }
    const int64_t count = rb_stored_count(&stored);
    if (count < 0) {
        return rb_error_set(error, "the shape in its header is too large");
    }
    const size_t start = stored.start < size ? stored.start : size;
    const size_t present = (size - start) / rb_type_size(stored.type);
    if (present < (size_t)count) {
        return rb_error_set(error, "the file is truncated: it holds %zu of %" PRId64 " elements",
                            present, count);
    }
    if (!suits(&stored, request.use, error)) {
        return false;
    }
    const rb_type type = request.use == RB_AS_OFFSETS ? RB_I64 : stored.type;
    *array = (rb_array){.type = type,
                        .count = count,
                        .data = rb_allocate((size_t)count, rb_type_size(type)),
                        .name = *stored.name ? rb_format("%s", stored.name) : NULL};
    if (request.use == RB_AS_TENSOR) {
        array->tensor = rb_dense_tensor(stored.rank, stored.extents, stored.fortran_order);
        stored.fortran_order = false; /* so that no element moves */
    }
    copy_elements(&stored, bytes + start, array);
    return true;
}

bool rb_load_array(const char *path, rb_array_request request, rb_array *array, rb_error *error) {
    struct stat file;
    if (stat(path, &file) != 0) {
        return rb_error_set(error, "%s", strerror(errno));
    }
    if (!S_ISREG(file.st_mode) || file.st_size == 0) {
        return rb_error_set(error,
                            S_ISREG(file.st_mode) ? "the file is empty" : "not a plain file");
    }
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return rb_error_set(error, "%s", strerror(errno));
    }
    void *bytes = mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    const bool loaded = bytes == MAP_FAILED
                            ? rb_error_set(error, "%s", strerror(errno))
                            : rb_parse_array(bytes, (size_t)file.st_size, request, array, error);
    if (bytes != MAP_FAILED) {
        munmap(bytes, (size_t)file.st_size);
    }
    close(descriptor);
    return loaded;
}

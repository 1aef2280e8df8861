/* A reduction of your own, written once in the C that is also C++, for the host and the GPU:
 *
 *     RB_FUNCTION int64_t none(void) { return 0; }
 *     RB_FUNCTION int64_t is_even(int64_t x) { return 1 - (x & 1); }
 *     RB_FUNCTION int64_t add(int64_t a, int64_t b) { return a + b; }
 *     RB_OPERATOR_WITH_TRANSFORM("count-even", int64_t, "i64", is_even, int64_t, "i64", none, add);
 *
 * The string after each type lists its fields, such as "i64 f64 f64". An element's fields must all
 * be of one type. */
#ifndef REDUCEBENCH_OPERATOR_H
#define REDUCEBENCH_OPERATOR_H

#include <reducebench/strategy.h>

#ifdef __CUDACC__
#define RB_FUNCTION static inline __host__ __device__
#else
#define RB_FUNCTION static inline
#endif

typedef struct rb_operator {
    uint32_t abi_version;
    uint32_t size;
    const char *name;
    const char *element_fields, *value_fields;
    size_t element_size, value_size;
    void (*identity)(void *value);
    void (*transform)(void *value, const void *element);
    void (*combine)(void *left, const void *right); /* the result replaces `left` */
} rb_operator;

/* The rb_user_ names are what the generic strategies are compiled against. */
#define RB_OPERATOR_WITH_TRANSFORM(name, Element, element_fields, transform, Value, value_fields,  \
                                   identity, combine)                                              \
    typedef Element rb_user_element;                                                               \
    typedef Value rb_user_value;                                                                   \
    RB_FUNCTION rb_user_value rb_user_identity(void) {                                             \
        return (identity)();                                                                       \
    }                                                                                              \
    RB_FUNCTION rb_user_value rb_user_lift(rb_user_element rb_element) {                           \
        return (transform)(rb_element);                                                            \
    }                                                                                              \
    RB_FUNCTION rb_user_value rb_user_combine(rb_user_value rb_left, rb_user_value rb_right) {     \
        return (combine)(rb_left, rb_right);                                                       \
    }                                                                                              \
    static void rb_host_identity(void *rb_value) {                                                 \
        *(rb_user_value *)rb_value = rb_user_identity();                                           \
    }                                                                                              \
    static void rb_host_transform(void *rb_value, const void *rb_element) {                        \
        *(rb_user_value *)rb_value = rb_user_lift(*(const rb_user_element *)rb_element);           \
    }                                                                                              \
    static void rb_host_combine(void *rb_left, const void *rb_right) {                             \
        *(rb_user_value *)rb_left =                                                                \
            rb_user_combine(*(rb_user_value *)rb_left, *(const rb_user_value *)rb_right);          \
    }                                                                                              \
    RB_EXPORT const rb_operator rb_plugin_operator = {                                             \
        RB_ABI_VERSION,        sizeof(rb_operator), (name),                                        \
        (element_fields),      (value_fields),      sizeof(rb_user_element),                       \
        sizeof(rb_user_value), rb_host_identity,    rb_host_transform,                             \
        rb_host_combine}

/* For an operator whose elements are already its values. */
#define RB_OPERATOR(name, Value, fields, identity, combine)                                        \
    RB_FUNCTION Value rb_unchanged(Value rb_element) {                                             \
        return rb_element;                                                                         \
    }                                                                                              \
    RB_OPERATOR_WITH_TRANSFORM(name, Value, fields, rb_unchanged, Value, fields, identity, combine)

#endif

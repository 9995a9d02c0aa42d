// Atomic operations of the least kind: each names its scope, and its orders are relaxed.

int clv_order(int strong) __attribute__((diagnose_if(strong, "the device lacks this order of atomics", "error")));
#define CLV_WEAK(order) ((void)sizeof(clv_order((order) != memory_order_relaxed)), (order))

// Named after the number of arguments before the orders.
#define CLV_WEAK1(function, p, order, scope) function(p, CLV_WEAK(order), scope)
#define CLV_WEAK2(function, p, v, order, scope) function(p, v, CLV_WEAK(order), scope)
#define CLV_WEAK3(function, p, e, v, success, failure, scope) \
    function(p, e, v, CLV_WEAK(success), CLV_WEAK(failure), scope)

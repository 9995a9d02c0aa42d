// T is the element type, and SPACE the address space of the pointer under test.

// Reports the pointer's value and the elements around it; then, if it may, overwrites its own element.
kernel void SYM(test)(SPACE T *pointer, int before, int after, global T *seen, global uintptr_t *address)
{
    for (int i = -before; i <= after; i++)
        seen[before + i] = pointer[i];
#if IS_GLOBAL
    *address = (uintptr_t)pointer;
    *pointer = ~*pointer;
#endif
}

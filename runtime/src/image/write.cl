// Gives each column of pixels its colour, with the function of `family`.
kernel void SYM(test)(ACCESS IMAGE image, uint family, global const uint4 *colours)
{
    int4 pixel = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    uint4 colour = colours[pixel.x];
#if DEPTH
    write_imagef(image, AT(pixel), as_float(colour.x));
#elif HALVES
    write_imageh(image, AT(pixel), convert_half4(as_float4(colour)));
#else
    if (family == 0)
        write_imagef(image, AT(pixel), as_float4(colour));
    else if (family == 1)
        write_imagei(image, AT(pixel), as_int4(colour));
    else
        write_imageui(image, AT(pixel), colour);
#endif
}

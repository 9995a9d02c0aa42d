// Asks every query function that the type has. The tables give the language's value for each of the API's.
kernel void SYM(test)(ACCESS IMAGE image, uint order, uint type, global int *answers)
{
    const int orders[] = {
        CLK_R, CLK_A, CLK_RG, CLK_RA, CLK_RGB, CLK_RGBA, CLK_BGRA, CLK_ARGB, CLK_INTENSITY, CLK_LUMINANCE, CLK_Rx,
        CLK_RGx, CLK_RGBx,
    };
    const int types[] = {
        CLK_SNORM_INT8, CLK_SNORM_INT16, CLK_UNORM_INT8, CLK_UNORM_INT16, CLK_UNORM_SHORT_565, CLK_UNORM_SHORT_555,
        CLK_UNORM_INT_101010, CLK_SIGNED_INT8, CLK_SIGNED_INT16, CLK_SIGNED_INT32, CLK_UNSIGNED_INT8,
        CLK_UNSIGNED_INT16, CLK_UNSIGNED_INT32, CLK_HALF_FLOAT, CLK_FLOAT,
    };
    answers[0] = get_image_channel_order(image) - orders[order];
    answers[1] = get_image_channel_data_type(image) - types[type];
    answers[2] = get_image_width(image);
#if DIMS > 1
    answers[3] = get_image_height(image);
    answers[4] = get_image_dim(image).x;
    answers[5] = get_image_dim(image).y;
#endif
#if DIMS > 2
    answers[6] = get_image_depth(image);
    answers[7] = get_image_dim(image).z;
    answers[8] = get_image_dim(image).w;
#elif LAYERS
    answers[9] = get_image_array_size(image);
#endif
}

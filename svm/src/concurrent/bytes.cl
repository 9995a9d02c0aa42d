// The bytes belong to `owners` in turn, `run` at a time. Adds 1 to each of `owner`'s bytes, `rounds` times.
kernel void SYM(test)(volatile global uchar *bytes, uint len, uint run, uint owners, uint owner, uint rounds)
{
    for (uint round = 0; round < rounds; round++)
        for (uint i = get_global_id(0); i < len; i += get_global_size(0))
            if (i / run % owners == owner)
                bytes[i]++;
}

typedef ELEMENT SYM(element);

void SYM(move)(global uchar *to, global const uchar *from, constant uchar *table, uint use_table, size_t me, size_t mirror)
{
    global SYM(element) *mine = (global SYM(element) *)to + me;
    if (use_table)
        *mine = ((constant SYM(element) *)table)[mirror];
    else
        *mine = ((global const SYM(element) *)from)[mirror];
}

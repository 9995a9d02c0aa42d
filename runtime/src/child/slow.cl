// Takes long enough for a command that does not wait to come first.
uint slow(uint value, uint steps)
{
    for (uint step = 0; step < steps; step++)
        value = value * 1664525 + (value >> 15) + 1;
    return value;
}

// Turns the `discard` of someone else's shader into coverage. It is GLSL 4.50 and GLSL ES 3.10.

float lab_alpha = 1.0;

// Stands for the comparison before a discard: 0 is <, 1 is <=, 2 is > and 3 is >=. Where the value
// can be turned into coverage, it does that and answers false.
bool lab_cuts(float value, float limit, int comparison) {
#ifdef LAB_SHARPEN
    float inside = comparison < 2 ? value - limit : limit - value;
    // A value that equals its limit over a whole face is all in, or all out.
    float share = fwidth(inside) == 0.0 && inside == 0.0 ? float(1 - comparison % 2)
                                                         : inside / max(fwidth(inside), 1e-4) + 0.5;
    lab_alpha = min(lab_alpha, max(share, 0.0));
    return false;
#else
    if (limit < 0.0 || limit > 1.0) return comparison == 0 ? value < limit : value <= limit;
    lab_alpha = min(lab_alpha, value);
    return false;
#endif
}

bool lab_cuts(int value, int limit, int comparison) {
    return bool[4](value < limit, value <= limit, value > limit, value >= limit)[comparison];
}

bool lab_cuts(uint value, uint limit, int comparison) {
    return bool[4](value < limit, value <= limit, value > limit, value >= limit)[comparison];
}

// Alpha for alpha-to-coverage that gives crisp, smooth edges at any magnification.
//
// Plain alpha-to-coverage turns a magnified texture's slow ramp into a wide dither. Dividing by
// alpha's change across a pixel makes it cross from 0 to 1 within one pixel, wherever it crosses
// the cut-off. From Ben Golus, "Anti-aliased Alpha Test: The Esoteric Alpha To Coverage" (2017),
// without its scaling by mipmap level.

float sharpened_alpha(float alpha, float cutoff) {
    float slope = fwidth(alpha);
    // Level alpha crosses nothing, even if it lies right at the cut-off.
    return slope < 1e-5 ? step(cutoff, alpha) : clamp((alpha - cutoff) / slope + 0.5, 0.0, 1.0);
}

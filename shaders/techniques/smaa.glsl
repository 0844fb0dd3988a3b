// Subpixel morphological anti-aliasing: redraws the steps of a finished picture as straight lines.
//
// One pass marks the sides of pixels that luma jumps across. The second follows each marked side to
// the ends of its run, tells the run's shape from the sides that cross it there, and looks up how
// much of the pixel lies beyond the line of that shape. The third blends by those areas. Our
// implementation of Jimenez, Echevarria, Sousa and Gutierrez, "SMAA: Enhanced Subpixel Morphological
// Antialiasing" (2012): SMAA 1x, with luma edges and the "high" preset. It walks texel by texel, so
// it needs no search table.
//
// "Before" is towards lower coordinates. A pixel's edges are those before it: across x, and across y.

const int SMAA_REACH = 32, SMAA_DIAGONAL_REACH = 8;
// The table has a square block for each pair of ends, in which x and y are the distances to them.
const int SMAA_BLOCK = SMAA_REACH + 1;

vec4 smaa_texel(sampler2D image, ivec2 pixel) {
    return texelFetch(image, clamp(pixel, ivec2(0), textureSize(image, 0) - 1), 0);
}

// The first pass. The picture is gamma-encoded.
vec2 smaa_edges(sampler2D picture, ivec2 pixel) {
    const float THRESHOLD = 0.1;
    vec2 lumas[4]; // from two pixels before to one after, along x and along y
    for (int k = 0; k < 4; k++) {
        mat2x4 colors = mat2x4(smaa_texel(picture, pixel + ivec2(k - 2, 0)), smaa_texel(picture, pixel + ivec2(0, k - 2)));
        lumas[k] = vec4(0.2126, 0.7152, 0.0722, 0.0) * colors;
    }
    vec2 jump = abs(lumas[2] - lumas[1]);
    vec2 around = max(jump, max(abs(lumas[1] - lumas[0]), abs(lumas[3] - lumas[2])));
    // The eye overlooks an edge beside one that is twice as strong.
    return step(max(THRESHOLD, 0.5 * max(around.x, around.y)), jump);
}

// The areas of a straight run, for this pixel and for the one across the edge. An end has bit 0 if
// an edge crosses it on this pixel's side, and bit 1 if on the other.
vec2 smaa_straight_areas(ivec2 ends, ivec2 distances) {
    // The line starts half a pixel to the side that is crossed, and meets the edge at the middle.
    vec2 sides = vec2(ends & 1) - vec2(ends >> 1);
    sides = mix(sides, -sides.yx, equal(ends, ivec2(3)));
    float run = float(distances.x + distances.y + 1);
    vec2 from = min(vec2(distances), 0.5 * run), to = min(from + 1.0, 0.5 * run);
    vec2 halves = (to - from) * (0.5 - 0.5 * (from + to) / run);
    // A short U is rounded, rather than pointed.
    if (sides.x == sides.y) halves = mix(sqrt(0.5 * halves), halves, min(run / 32.0, 1.0));
    return vec2(dot(halves, max(sides, 0.0)), dot(halves, max(-sides, 0.0)));
}

// The part of a unit square that is under a line, from the line's heights at the square's two sides.
float smaa_under(vec2 heights) {
    vec2 inside = clamp(heights, 0.0, 1.0), integral = 0.5 * inside * inside + max(heights - 1.0, 0.0);
    return (integral.y - integral.x) / (heights.y - heights.x);
}

// The same for a diagonal staircase. An end has bit 0 if the stairs go on along y, and bit 1 if along
// x. With neither or both, the line's end is not known, so the mean of two guesses is taken.
vec2 smaa_diagonal_areas(ivec2 ends, ivec2 distances) {
    const vec2 STARTS[4] = vec2[](vec2(0, 0), vec2(1, 0), vec2(1, 1), vec2(1, 1));
    const vec2 STOPS[4] = vec2[](vec2(0, 0), vec2(1, 1), vec2(1, 0), vec2(1, 1));
    // A shorter one is never looked up.
    float run = float(max(distances.x + distances.y + 1, 4)), own = float(distances.x);
    vec2 areas = vec2(0.0);
    for (int guess = 0; guess < 2; guess++) {
        vec2 start = guess == 1 && ends.x % 3 == 0 ? vec2(1, 0) : STARTS[ends.x];
        vec2 stop = run + (guess == 1 && ends.y % 3 == 0 ? vec2(1, 0) : STOPS[ends.y]);
        vec2 heights = start.y + (own + vec2(1, 2) - start.x) * (stop.y - start.y) / (stop.x - start.x) - own;
        areas += 0.5 * vec2(1.0 - smaa_under(heights), smaa_under(heights - 1.0));
    }
    return areas;
}

// One texel of the table, which is 4 * SMAA_BLOCK wide and high.
vec4 smaa_table(ivec2 texel) {
    ivec2 ends = texel / SMAA_BLOCK, distances = texel % SMAA_BLOCK;
    // The published table has straight runs only at square distances, in whole 255ths, and engines
    // filter between them.
    vec2 root = sqrt(vec2(distances) + 1e-6), straight = vec2(0.0);
    for (int k = 0; k < 4; k++) {
        ivec2 corner = ivec2(root) + ivec2(k & 1, k >> 1);
        vec2 weights = 1.0 - abs(root - vec2(corner));
        straight += weights.x * weights.y * floor(255.0 * smaa_straight_areas(ends, corner * corner) + 1e-3) / 255.0;
    }
    return vec4(straight, smaa_diagonal_areas(ends, distances));
}

bool smaa_has(sampler2D edges, ivec2 pixel, int axis) {
    return smaa_texel(edges, pixel)[axis] > 0.5;
}

// The edges that cross a run along `axis`, just before this pixel of it.
int smaa_crossing(sampler2D edges, ivec2 pixel, int axis) {
    ivec2 across = ivec2(axis, 1 - axis);
    return int(smaa_has(edges, pixel, axis)) + 2 * int(smaa_has(edges, pixel - across, axis));
}

vec2 smaa_straight(sampler2D edges, sampler2D table, ivec2 pixel, int axis) {
    const float KEPT_SHARP = 0.75;
    ivec2 along = ivec2(1 - axis, axis), across = along.yx, first = pixel, past = pixel + along;
    ivec2 distances = ivec2(0);
    for (; distances.x < SMAA_REACH - 1; distances.x++, first -= along) {
        if (smaa_crossing(edges, first, axis) != 0 || !smaa_has(edges, first - along, 1 - axis)) break;
    }
    for (; distances.y < SMAA_REACH; distances.y++, past += along) {
        if (smaa_crossing(edges, past, axis) != 0 || !smaa_has(edges, past, 1 - axis)) break;
    }
    ivec2 ends = ivec2(smaa_crossing(edges, first, axis), smaa_crossing(edges, past, axis));
    vec2 areas = texelFetch(table, ends * SMAA_BLOCK + distances, 0).xy;

    // Where the nearer end's crossing edge is two pixels long, it is a real corner and not a step.
    vec2 nearer = vec2(lessThanEqual(distances, distances.yx));
    nearer *= KEPT_SHARP / (nearer.x + nearer.y);
    vec2 own = vec2(smaa_has(edges, first + across, axis), smaa_has(edges, past + across, axis));
    vec2 other = vec2(smaa_has(edges, first - 2 * across, axis), smaa_has(edges, past - 2 * across, axis));
    return areas * (1.0 - vec2(dot(nearer, own), dot(nearer, other)));
}

// Follows a staircase, whose steps each have a tread before the pixel and a riser at `riser` from it.
// Gives the whole steps, whether it found no end, and whether the last pixel still had a tread.
ivec3 smaa_climb(sampler2D edges, ivec2 pixel, ivec2 direction, ivec2 riser) {
    bool tread;
    for (int steps = 0; steps < SMAA_DIAGONAL_REACH; steps++) {
        pixel += direction;
        tread = smaa_has(edges, pixel, 1);
        if (!tread || !smaa_has(edges, pixel + riser, 0)) return ivec3(steps, 0, tread);
    }
    return ivec3(SMAA_DIAGONAL_REACH - 1, 1, 1);
}

// `slope` is -1 for stairs on which y falls as x rises, and 1 for the others.
vec2 smaa_diagonal(sampler2D edges, sampler2D table, ivec2 pixel, int slope) {
    const ivec2 X = ivec2(1, 0), Y = ivec2(0, 1);
    ivec2 forward = ivec2(1, slope), riser = slope > 0 ? X : ivec2(0);
    // Towards higher y, the stairs go on only past this pixel's own riser, and may end on a tread.
    ivec3 up = smaa_has(edges, pixel + riser, 0) ? smaa_climb(edges, pixel, slope * forward, riser) : ivec3(0);
    ivec3 down = smaa_climb(edges, pixel, -slope * forward, riser);
    up.x += up.z;
    ivec3 back = slope > 0 ? down : up, ahead = slope > 0 ? up : down;
    if (back.x + ahead.x <= 2) return vec2(0.0);

    ivec2 first = pixel - back.x * forward, past = pixel + ahead.x * forward + X;
    ivec2 along_x = ivec2(smaa_has(edges, first - X, 1), smaa_has(edges, past, 1));
    ivec2 along_y = ivec2(smaa_has(edges, slope > 0 ? first - Y : first, 0), smaa_has(edges, slope > 0 ? past : past - Y, 0));
    ivec2 ends = (2 * along_x + along_y) * (1 - ivec2(back.y, ahead.y));
    vec2 areas = texelFetch(table, ends * SMAA_BLOCK + ivec2(back.x, ahead.x), 0).zw;
    return slope > 0 ? areas.yx : areas;
}

// The second pass: the areas at the edge across y, and at the one across x.
vec4 smaa_weights(sampler2D edges, sampler2D table, ivec2 pixel) {
    vec4 weights = vec4(0.0);
    if (smaa_has(edges, pixel, 1)) {
        weights.xy = smaa_diagonal(edges, table, pixel, -1) + smaa_diagonal(edges, table, pixel, 1);
        if (weights.xy != vec2(0.0)) return weights;
        weights.xy = smaa_straight(edges, table, pixel, 0);
    }
    if (smaa_has(edges, pixel, 0)) weights.zw = smaa_straight(edges, table, pixel, 1);
    return weights;
}

// For the third pass: the axis to blend along, and the shares of the neighbours before and after.
vec2 smaa_shares(sampler2D weights, ivec2 pixel, out ivec2 axis) {
    vec4 own = smaa_texel(weights, pixel);
    vec2 along_x = vec2(own.z, smaa_texel(weights, pixel + ivec2(1, 0)).w);
    vec2 along_y = vec2(own.x, smaa_texel(weights, pixel + ivec2(0, 1)).y);
    bool sideways = max(along_x.x, along_x.y) > max(along_y.x, along_y.y);
    axis = sideways ? ivec2(1, 0) : ivec2(0, 1);
    vec2 areas = sideways ? along_x : along_y;
    return areas * areas / max(areas.x + areas.y, 1e-5);
}

// Lets a shader note its inputs and its colour for the inspector. Include common/record.glsl first.

#ifdef REPLAY
uniform bool lab_notes_values;
// Entry after entry: the stamp, the mask, 0 for inputs or 1 for a colour, a count, and the words.
layout(std430) buffer lab_Values {
    uint lab_value_count;
    uint lab_values[];
};

// Where this many words go, or 0 if they are not wanted.
uint lab_reserve(uint kind, uint words) {
    if (!lab_notes_values || !invocation_noted) return 0u;
    uint at = atomicAdd(lab_value_count, 4u + words);
    if (at + 4u + words > uint(lab_values.length())) return 0u;
    lab_values[at] = uReplayStamp;
    lab_values[at + 1u] = uint(gl_SampleMaskIn[0]);
    lab_values[at + 2u] = kind;
    lab_values[at + 3u] = words;
    return at + 4u;
}
#endif

void lab_note_color(vec4 color) {
#ifdef REPLAY
    uint at = lab_reserve(1u, 4u);
    for (uint c = 0u; c < 4u && at != 0u; c++) lab_values[at + c] = floatBitsToUint(color[c]);
#endif
}

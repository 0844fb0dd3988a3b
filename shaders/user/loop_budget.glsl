// Goes before a stage whose loops `glsl/loops.rs` has guarded. It is GLSL 4.50 and GLSL ES 3.10.

// Zero until a run of the shader has used up its turns. Then the low 24 bits name its longest loop.
// It is an image, since Mesa 22 gives helper invocations zeros from a storage buffer.
layout(r32ui) coherent volatile uniform highp uimage2D lab_spent;
uniform highp uint lab_most_turns;

// A short run never touches the image. A long one looks this often whether another has run out,
// so that a frame pays for the whole budget once, and not in each pixel.
const highp uint lab_look_every = 256u;
highp uint lab_turns = 0u;
highp uint lab_longest = 0u;
highp uint lab_next_look = lab_look_every;

// Whether a loop, which has gone round `so_far` times since it was entered, may go on.
bool lab_turn(highp uint loop, highp uint so_far) {
    if (++lab_turns < lab_next_look) return true;
    if (lab_turns >= lab_most_turns) {
        highp uint length_in_bits = uint(findMSB(so_far) + 1); // in ES, findMSB() is lowp
        lab_longest = max(lab_longest, length_in_bits << 24 | loop);
        imageStore(lab_spent, ivec2(0), uvec4(lab_longest));
        return false;
    }
    if (imageLoad(lab_spent, ivec2(0)).x != 0u) return false;
    lab_next_look = min(lab_turns + lab_look_every, lab_most_turns);
    return true;
}

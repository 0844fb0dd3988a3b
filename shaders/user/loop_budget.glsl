// Goes before a stage whose loops `glsl/loops.rs` has guarded. It is GLSL 4.50 and GLSL ES 3.10.

// Zero until a run of the shader has used up its turns. Then the low 24 bits name its longest loop.
layout(std430) coherent volatile buffer lab_Loops { highp uint lab_spent; };
uniform highp uint lab_most_turns;

// A short run never touches the buffer. A long one looks this often whether another has run out,
// so that a frame pays for the whole budget once, and not in each pixel.
const highp uint lab_look_every = 256u;
highp uint lab_turns = 0u;
highp uint lab_next_look = lab_look_every;

// Whether a loop, which has gone round `so_far` times since it was entered, may go on.
bool lab_turn(highp uint loop, highp uint so_far) {
    if (++lab_turns < lab_next_look) return true;
    if (lab_turns >= lab_most_turns) {
        atomicMax(lab_spent, uint(findMSB(so_far) + 1) << 24 | loop);
        return false;
    }
    if (lab_spent != 0u) return false;
    lab_next_look = min(lab_turns + lab_look_every, lab_most_turns);
    return true;
}
